/** Ebla under the workloads. */
@NullMarked
package dev.ebla.benchmarks.ebla;

import org.jspecify.annotations.NullMarked;
