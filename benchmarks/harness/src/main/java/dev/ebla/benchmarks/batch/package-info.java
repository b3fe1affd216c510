/** Bulk loads and queries through Spark. */
@NullMarked
package dev.ebla.benchmarks.batch;

import org.jspecify.annotations.NullMarked;
