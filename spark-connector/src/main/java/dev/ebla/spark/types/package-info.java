/** Spark's types and values, to Ebla's and back. */
@NullMarked
package dev.ebla.spark.types;

import org.jspecify.annotations.NullMarked;
