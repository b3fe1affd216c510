package dev.ebla.spark.write;

import dev.ebla.batch.query.CellColumns;
import dev.ebla.model.Bytes;
import dev.ebla.model.Mutation;
import dev.ebla.model.RowMutation;
import dev.ebla.model.codec.ValueCodec;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.spark.read.FieldsView;
import dev.ebla.spark.types.ValueEncoder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Spark's rows as keys and mutations. One thread uses it at a time. */
final class RowEncoder {
  private final TableSchema schema;
  private final Columns columns;
  private final ValueEncoder[] encoders;

  RowEncoder(TableSchema schema, Columns columns) {
    this.schema = schema;
    this.columns = columns;
    this.encoders = columns.encoders();
  }

  Bytes key(InternalRow row) {
    Bytes[] parts = new Bytes[schema.requireTyped().key().size()];
    for (Field field : columns.fields()) {
      if (field instanceof Field.KeyPart part) {
        parts[part.position()] = required(row, part);
      }
    }
    return schema.requireTyped().keyLayout().join(List.of(parts));
  }

  /** Sets the row's one cell, or upserts its fields. */
  RowMutation mutation(InternalRow row) {
    if (!columns.cells()) {
      return upsert(row, (field, value) -> true);
    }
    Bytes time = valueOf(row, columns.fields().indexOf(CellColumns.TIMESTAMP));
    if (time != null && time.toLong() < 0) {
      throw new IllegalArgumentException("timestamp " + time.toLong() + " is negative");
    }
    return RowMutation.builder(required(row, CellColumns.ROW))
        .set(
            required(row, CellColumns.FAMILY).toUtf8(),
            required(row, CellColumns.QUALIFIER),
            time == null ? Mutation.SERVER_TIME : time.toLong(),
            required(row, CellColumns.VALUE))
        .build();
  }

  /** Upserts the fields that differ from what {@link FieldsView#STORED} held. */
  RowMutation changes(InternalRow row, byte[] stored) {
    Iterator<@Nullable Bytes> before = ValueCodec.split(Bytes.wrap(stored)).iterator();
    return upsert(row, (field, value) -> !Objects.equals(before.next(), value));
  }

  private RowMutation upsert(InternalRow row, BiPredicate<Field, @Nullable Bytes> written) {
    List<Mutation> mutations = new ArrayList<>();
    for (int i = 0; i < encoders.length; i++) {
      if (columns.fields().get(i) instanceof Field.Stored field) {
        Bytes value = valueOf(row, i);
        if (written.test(field, value)) {
          mutations.addAll(TypedSchema.assign(field, value));
        }
      }
    }
    return new RowMutation(key(row), mutations, true);
  }

  private Bytes required(InternalRow row, Field field) {
    Bytes value = valueOf(row, columns.fields().indexOf(field));
    if (value == null) {
      throw new IllegalArgumentException("column '" + field.name() + "' must not be null");
    }
    return value;
  }

  private @Nullable Bytes valueOf(InternalRow row, int i) {
    return i < 0 || row.isNullAt(columns.ordinals()[i])
        ? null
        : encoders[i].cell(row, columns.ordinals()[i]);
  }
}
