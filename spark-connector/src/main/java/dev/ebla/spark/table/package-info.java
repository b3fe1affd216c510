/** Tables as Spark sees them, and their definitions in SQL. */
@NullMarked
package dev.ebla.spark.table;

import org.jspecify.annotations.NullMarked;
