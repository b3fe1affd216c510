/** A load's sorting, exchange, staging and commit. */
@NullMarked
package dev.ebla.batch.load;

import org.jspecify.annotations.NullMarked;
