/** Keeping a job's snapshot or load alive. */
@NullMarked
package dev.ebla.batch.lease;

import org.jspecify.annotations.NullMarked;
