/** The generated tables, their queries and the right answers. */
@NullMarked
package dev.ebla.benchmarks.input;

import org.jspecify.annotations.NullMarked;
