/** Accumulo's servers. */
@NullMarked
package dev.ebla.benchmarks.accumulo.server;

import org.jspecify.annotations.NullMarked;
