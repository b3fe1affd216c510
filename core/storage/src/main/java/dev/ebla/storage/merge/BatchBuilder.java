package dev.ebla.storage.merge;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.ValueCodec;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.vector.Batch;
import dev.ebla.storage.vector.Values;
import dev.ebla.storage.vector.ValuesBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Puts a batch together from short stretches of blocks and from merged rows. */
final class BatchBuilder {
  private static final int MAX_ROWS = 4096;
  private static final int MAX_BYTES = 8 << 20;

  /** A column's or family's place in the batch, and an entry that sorts before all of its cells. */
  private record Slot(int position, Entry start) {}

  private final TableSchema schema;
  private final List<Field> fields;
  private final List<Slot> storedOrder = new ArrayList<>();
  private final List<ValuesBuilder> builders = new ArrayList<>();
  private final ByteWriter map = new ByteWriter();
  private int rows;

  BatchBuilder(TableSchema schema, List<Field> fields) {
    this.schema = schema;
    this.fields = fields;
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i) instanceof Field.Column column) {
        int family = schema.family(column.family()).id();
        storedOrder.add(new Slot(i, Entry.deleteColumn(family, column.qualifier())));
      } else if (fields.get(i) instanceof Field.FamilyMap map) {
        storedOrder.add(new Slot(i, Entry.deleteFamily(schema.family(map.family()).id())));
      }
    }
    storedOrder.sort(Comparator.comparing(Slot::start));
    reset();
  }

  boolean isEmpty() {
    return rows == 0;
  }

  boolean isFull() {
    long bytes = 0;
    for (ValuesBuilder builder : builders) {
      bytes += builder.storedBytes();
    }
    return rows >= MAX_ROWS || bytes >= MAX_BYTES;
  }

  void copy(List<Values> columns, int row) {
    for (int i = 0; i < builders.size(); i++) {
      builders.get(i).add(columns.get(i), row);
    }
    rows++;
  }

  /** Adds the merger's row if it exists. The merger gives one version of the wanted columns. */
  void merge(Bytes key, RowMerger merger) throws IOException {
    Entry entry = merger.next();
    if (entry == null || entry.family() != Entry.ROW_FAMILY) {
      return;
    }
    for (Slot slot : storedOrder) {
      while (entry != null && entry.compareTo(slot.start()) < 0) {
        entry = merger.next();
      }
      if (slot.start().kind() == Entry.Kind.DELETE_FAMILY) {
        map.truncate(0);
        for (; entry != null && entry.family() == slot.start().family(); entry = merger.next()) {
          ValueCodec.writeItem(map, entry.qualifier());
          ValueCodec.writeItem(map, entry.value());
        }
        builders.get(slot.position()).addString(map.array(), 0, map.size());
      } else if (entry != null && entry.sameColumn(slot.start())) {
        builders.get(slot.position()).add(entry.value());
      } else {
        builders.get(slot.position()).addNull();
      }
    }
    if (storedOrder.size() < fields.size()) {
      List<Bytes> parts = schema.requireTyped().splitKey(key);
      for (int i = 0; i < fields.size(); i++) {
        if (fields.get(i) instanceof Field.KeyPart part) {
          builders.get(i).add(parts.get(part.position()));
        }
      }
    }
    rows++;
  }

  Batch take() {
    Batch batch =
        new Batch(builders.stream().map(b -> new Batch.Column(b.view(), 0)).toList(), rows);
    reset();
    return batch;
  }

  private void reset() {
    builders.clear();
    fields.forEach(field -> builders.add(new ValuesBuilder(field.type().width(), 0)));
    rows = 0;
  }
}
