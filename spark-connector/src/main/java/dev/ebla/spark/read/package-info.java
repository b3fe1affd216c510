/** Scans: what Spark pushes down, and the tasks that read it. */
@NullMarked
package dev.ebla.spark.read;

import org.jspecify.annotations.NullMarked;
