/** Accumulo under the workloads. */
@NullMarked
package dev.ebla.benchmarks.accumulo;

import org.jspecify.annotations.NullMarked;
