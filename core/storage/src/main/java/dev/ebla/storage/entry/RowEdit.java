package dev.ebla.storage.entry;

import dev.ebla.model.Bytes;
import dev.ebla.model.Mutation;
import dev.ebla.model.RowMutation;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.Family;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import java.util.ArrayList;
import java.util.List;

/** A checked row mutation, with family ids and timestamps filled in. Entries apply in order. */
public record RowEdit(Bytes row, List<Entry> entries) {
  private static final long NO_CELL = -1;

  /**
   * Throws {@link IllegalArgumentException} if the mutation does not fit the table.
   *
   * @param serverMicros the timestamp of cells that have none, or {@link Entry#UNSTAMPED}
   */
  public static RowEdit of(TableSchema schema, RowMutation mutation, long serverMicros) {
    TypedSchema typed = schema.typed();
    List<Entry> entries = new ArrayList<>(mutation.mutations().size() + 1);
    long newestOwn = NO_CELL;
    boolean usesServerTime = mutation.upsert();
    for (Mutation change : mutation.mutations()) {
      switch (change) {
        case Mutation.SetCell set -> {
          if (typed != null) {
            checkWidth(typed, set);
          }
          boolean own = set.timestamp() != Mutation.SERVER_TIME;
          usesServerTime |= !own;
          newestOwn = Math.max(newestOwn, set.timestamp());
          Family family = schema.family(set.family());
          if (family.dropped().contains(set.qualifier())) {
            throw new IllegalArgumentException(
                "column %s:%s has been dropped; open the table again to see its columns"
                    .formatted(set.family(), set.qualifier()));
          }
          entries.add(
              Entry.put(
                  family.id(), set.qualifier(), own ? set.timestamp() : serverMicros, set.value()));
        }
        case Mutation.DeleteCells cells -> {
          int family = schema.family(cells.family()).id();
          entries.add(Entry.deleteCells(family, cells.qualifier(), cells.from(), cells.to()));
        }
        case Mutation.DeleteFamily family ->
            entries.add(Entry.deleteFamily(schema.family(family.family()).id()));
        default -> {
          entries.add(Entry.deleteRow());
          newestOwn = NO_CELL;
          usesServerTime = mutation.upsert();
        }
      }
    }
    if (typed != null) {
      typed.splitKey(mutation.row());
      // The marker must be as new as the row's newest cell, or it could expire first.
      if (usesServerTime) {
        entries.add(Entry.rowMarker(serverMicros));
      }
      if (newestOwn != NO_CELL) {
        entries.add(Entry.rowMarker(newestOwn));
      }
    }
    return new RowEdit(mutation.row(), entries);
  }

  private static void checkWidth(TypedSchema typed, Mutation.SetCell set) {
    for (Field.Column column : typed.columns()) {
      int width = column.type().width();
      if (width > 0
          && width != set.value().size()
          && column.qualifier().equals(set.qualifier())
          && column.family().equals(set.family())) {
        throw new IllegalArgumentException(
            "column '%s' is a %s, which takes %d bytes, not %d"
                .formatted(column.name(), column.type(), width, set.value().size()));
      }
    }
  }

  public void writeTo(ByteWriter out) {
    out.writeBytes(row).writeVarint(entries.size());
    for (Entry entry : entries) {
      out.writeVarint(entry.family()).writeBytes(entry.qualifier()).writeByte(entry.kind().code());
      out.writeVarint(entry.timestamp()).writeVarint(entry.until()).writeBytes(entry.value());
    }
  }

  public static RowEdit readFrom(ByteReader in) {
    return new RowEdit(in.readBytes(), in.readList(() -> readEntry(in)));
  }

  private static Entry readEntry(ByteReader in) {
    return new Entry(
        in.readInt(),
        in.readBytes(),
        Entry.Kind.of(in.readByte()),
        in.readVarint(),
        in.readVarint(),
        in.readBytes());
  }
}
