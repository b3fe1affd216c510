/** What the command asks of a client JVM, and what it gets back. */
@NullMarked
package dev.ebla.benchmarks.trial;

import org.jspecify.annotations.NullMarked;
