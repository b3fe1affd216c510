/** The newest layer of a tablet, in memory. */
@NullMarked
package dev.ebla.storage.memtable;

import org.jspecify.annotations.NullMarked;
