/** The commands that manage tables and their tablets. */
@NullMarked
package dev.ebla.cli.tables;

import org.jspecify.annotations.NullMarked;
