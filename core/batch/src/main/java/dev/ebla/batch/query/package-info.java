/** Filters, partial aggregates and limits that run in a reader, on batches of columns. */
@NullMarked
package dev.ebla.batch.query;

import org.jspecify.annotations.NullMarked;
