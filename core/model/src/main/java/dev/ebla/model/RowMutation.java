package dev.ebla.model;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * Changes to one row, applied in order and atomically. A row of a typed table exists from its first
 * write until it is deleted as a whole or expires, even while it has no cells.
 *
 * @param upsert in a typed table, makes the row exist even though no mutation sets a cell
 */
public record RowMutation(Bytes row, List<Mutation> mutations, boolean upsert)
    implements Serializable {
  public RowMutation {
    Limits.checkRowKey(row.size());
    mutations = List.copyOf(mutations);
    Limits.check("a row mutation", sizeOf(row, mutations), Limits.ROW_MUTATION_BYTES);
  }

  public static Builder builder(Bytes row) {
    return new Builder(row);
  }

  public static Builder builder(String row) {
    return new Builder(Bytes.utf8(row));
  }

  /** About the bytes that this takes on the wire and in the commit log. */
  public long size() {
    return sizeOf(row, mutations);
  }

  private static long sizeOf(Bytes row, List<Mutation> mutations) {
    long size = row.size();
    for (Mutation mutation : mutations) {
      size += 16;
      if (mutation instanceof Mutation.SetCell set) {
        size += set.qualifier().size() + set.value().size();
      } else if (mutation instanceof Mutation.DeleteCells delete) {
        size += delete.qualifier().size();
      }
    }
    return size;
  }

  /** Collects the changes to one row. */
  public static final class Builder {
    private final Bytes row;
    private final List<Mutation> mutations = new ArrayList<>();

    private Builder(Bytes row) {
      this.row = row;
    }

    public Builder set(String family, String qualifier, String value) {
      return set(family, Bytes.utf8(qualifier), Bytes.utf8(value));
    }

    public Builder set(String family, Bytes qualifier, Bytes value) {
      return set(family, qualifier, Mutation.SERVER_TIME, value);
    }

    public Builder set(String family, Bytes qualifier, long timestamp, Bytes value) {
      return add(new Mutation.SetCell(family, qualifier, timestamp, value));
    }

    public Builder deleteColumn(String family, Bytes qualifier) {
      return add(new Mutation.DeleteCells(family, qualifier, 0, Long.MAX_VALUE));
    }

    public Builder deleteVersion(String family, Bytes qualifier, long timestamp) {
      return deleteVersions(family, qualifier, timestamp, timestamp + 1);
    }

    /** Deletes the versions from {@code from} up to, not including, {@code to}. */
    public Builder deleteVersions(String family, Bytes qualifier, long from, long to) {
      return add(new Mutation.DeleteCells(family, qualifier, from, to));
    }

    public Builder deleteFamily(String family) {
      return add(new Mutation.DeleteFamily(family));
    }

    public Builder deleteRow() {
      return add(new Mutation.DeleteRow());
    }

    public Builder add(Mutation mutation) {
      mutations.add(mutation);
      return this;
    }

    public RowMutation build() {
      return new RowMutation(row, mutations, false);
    }
  }
}
