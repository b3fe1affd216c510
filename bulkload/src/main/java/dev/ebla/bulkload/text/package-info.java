/** Reads CSV, TSV and JSON Lines. */
@NullMarked
package dev.ebla.bulkload.text;

import org.jspecify.annotations.NullMarked;
