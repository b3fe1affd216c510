package dev.ebla.model;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A row that differs between two snapshots, in a cell's value or timestamp or in which cells it
 * has.
 *
 * @param before null if the row was inserted
 * @param after null if it was deleted, or has expired
 */
public record RowChange(Bytes key, @Nullable Row before, @Nullable Row after)
    implements Serializable {}
