/** Copies of snapshots on other file systems. */
@NullMarked
package dev.ebla.batch.archive;

import org.jspecify.annotations.NullMarked;
