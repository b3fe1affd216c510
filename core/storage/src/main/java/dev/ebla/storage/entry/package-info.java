/** What a layer holds: cells and tombstones, in their stored order. */
@NullMarked
package dev.ebla.storage.entry;

import org.jspecify.annotations.NullMarked;
