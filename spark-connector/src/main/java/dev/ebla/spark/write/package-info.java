/** Atomic writes, from queries, row-level commands, streams and RDDs. */
@NullMarked
package dev.ebla.spark.write;

import org.jspecify.annotations.NullMarked;
