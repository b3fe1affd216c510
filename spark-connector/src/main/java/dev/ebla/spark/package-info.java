/** Ebla tables in Spark: a catalog, and the data source named ebla. */
@NullMarked
package dev.ebla.spark;

import org.jspecify.annotations.NullMarked;
