/** The Bigtable paper's single-server benchmarks. */
@NullMarked
package dev.ebla.benchmarks.serving;

import org.jspecify.annotations.NullMarked;
