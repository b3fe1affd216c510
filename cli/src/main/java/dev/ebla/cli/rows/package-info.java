/** The commands that read and write rows. */
@NullMarked
package dev.ebla.cli.rows;

import org.jspecify.annotations.NullMarked;
