/** Measurements as Markdown tables. */
@NullMarked
package dev.ebla.benchmarks.report;

import org.jspecify.annotations.NullMarked;
