/** Rows as a table, CSV or JSON, and progress bars. */
@NullMarked
package dev.ebla.cli.output;

import org.jspecify.annotations.NullMarked;
