/** Writes a table's records in the formats that a load reads. */
@NullMarked
package dev.ebla.bulkload.export;

import org.jspecify.annotations.NullMarked;
