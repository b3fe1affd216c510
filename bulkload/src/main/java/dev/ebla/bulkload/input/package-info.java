/**
 * What every format of input has in common: its files, their portions, and the records read from
 * them.
 */
@NullMarked
package dev.ebla.bulkload.input;

import org.jspecify.annotations.NullMarked;
