/** Reads Parquet files, column by column. */
@NullMarked
package dev.ebla.bulkload.parquet;

import org.jspecify.annotations.NullMarked;
