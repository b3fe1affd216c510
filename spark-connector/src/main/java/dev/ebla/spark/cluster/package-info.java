/** A driver's connections to clusters, and the snapshots that its queries read. */
@NullMarked
package dev.ebla.spark.cluster;

import org.jspecify.annotations.NullMarked;
