/** The entry point of the ebla command. */
@NullMarked
package dev.ebla.cli;

import org.jspecify.annotations.NullMarked;
