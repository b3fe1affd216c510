/** Spark in the command's own process, and the sql command. */
@NullMarked
package dev.ebla.cli.sql;

import org.jspecify.annotations.NullMarked;
