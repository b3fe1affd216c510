/** The commands that move files into and out of tables, and look inside SSTables. */
@NullMarked
package dev.ebla.cli.files;

import org.jspecify.annotations.NullMarked;
