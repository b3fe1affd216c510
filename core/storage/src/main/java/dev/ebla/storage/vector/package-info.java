/** Columns of values in memory, which scans and loads move instead of cells. */
@NullMarked
package dev.ebla.storage.vector;

import org.jspecify.annotations.NullMarked;
