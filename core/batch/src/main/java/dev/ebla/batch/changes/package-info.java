/** The rows that differ between two snapshots, in splits that any engine's tasks can read. */
@NullMarked
package dev.ebla.batch.changes;

import org.jspecify.annotations.NullMarked;
