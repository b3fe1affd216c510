/** The SSTable: immutable, sorted, and laid out by column. docs/formats.md has the bytes. */
@NullMarked
package dev.ebla.storage.sstable;

import org.jspecify.annotations.NullMarked;
