package dev.ebla.model.schema;

import dev.ebla.model.Bytes;
import dev.ebla.model.Mutation;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import dev.ebla.model.codec.KeyCodec;
import dev.ebla.model.schema.Field.Column;
import dev.ebla.model.schema.Field.KeyPart;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A typed table's fields, in the order that SQL shows them, and the mapping between their Java
 * values (see {@link ColumnType#javaType}) and row keys and cells.
 */
public final class TypedSchema {
  private final List<Field> fields;
  private final List<KeyPart> key;
  private final List<Column> columns;

  public TypedSchema(List<Field> fields) {
    this.fields = List.copyOf(fields);
    key = only(KeyPart.class).stream().sorted(Comparator.comparingInt(KeyPart::position)).toList();
    columns = only(Column.class);
    if (key.isEmpty()) {
      throw new IllegalArgumentException("a typed table needs at least one key part");
    }
    for (int i = 0; i < key.size(); i++) {
      if (key.get(i).position() != i) {
        throw new IllegalArgumentException("key parts must take the positions from 0, each once");
      }
    }
    Set<Object> taken = new HashSet<>();
    for (Field field : fields) {
      if (!taken.add(field.name().toLowerCase(Locale.ROOT))) {
        throw new IllegalArgumentException("two fields are named '" + field.name() + "'");
      }
      if (field instanceof Column c && !taken.add(List.of(c.family(), c.qualifier()))) {
        throw new IllegalArgumentException(
            "two columns are stored in " + c.family() + ":" + c.qualifier());
      }
    }
  }

  public List<Field> fields() {
    return fields;
  }

  /** The key's parts, in the order in which they sort. */
  public List<KeyPart> key() {
    return key;
  }

  public List<Column> columns() {
    return columns;
  }

  public Field field(String name) {
    for (Field field : fields) {
      if (field.name().equals(name)) {
        return field;
      }
    }
    List<String> names = fields.stream().map(Field::name).toList();
    throw new IllegalArgumentException("no column is named '" + name + "'; there are " + names);
  }

  /**
   * The row key with these parts; with only the leading parts, the prefix that those rows share.
   */
  public Bytes encodeKey(List<?> parts) {
    if (parts.size() > key.size()) {
      throw new IllegalArgumentException(
          "the key has " + key.size() + " parts, not " + parts.size());
    }
    ByteWriter out = new ByteWriter();
    for (int i = 0; i < parts.size(); i++) {
      ColumnType type = key.get(i).type();
      Object value = checked(key.get(i), parts.get(i));
      if (type.width() > 0) {
        KeyCodec.writeFixed(out, type.toKeyBits(type.toBits(value)), type.width());
      } else {
        Bytes bytes = type.encode(value);
        KeyCodec.writeString(out, bytes.sharedArray(), 0, bytes.size());
      }
    }
    return out.toBytes();
  }

  /** The parts of a row key. Throws {@link IllegalArgumentException} if it is not of this table. */
  public List<Object> decodeKey(Bytes row) {
    List<Bytes> parts = splitKey(row);
    return key.stream().map(part -> part.type().decode(parts.get(part.position()))).toList();
  }

  /** As {@link #decodeKey}, with each part as a cell of its type would hold it. */
  public List<Bytes> splitKey(Bytes row) {
    ByteReader in = new ByteReader(row.sharedArray());
    List<Bytes> parts = new ArrayList<>(key.size());
    ByteWriter out = new ByteWriter();
    try {
      for (KeyPart part : key) {
        int width = part.type().width();
        if (width > 0) {
          out.writeFixed(part.type().fromKeyBits(KeyCodec.readFixed(in, width)), width);
        } else {
          KeyCodec.readString(in, out);
        }
        parts.add(out.toBytes());
        out.truncate(0);
      }
    } catch (CorruptDataException e) {
      throw new IllegalArgumentException(notAKey(row), e);
    }
    if (in.remaining() > 0) {
      throw new IllegalArgumentException(notAKey(row));
    }
    return parts;
  }

  /** Writes a row by field name. A null erases the stored value; an omitted column keeps it. */
  public RowMutation upsert(Map<String, ? extends @Nullable Object> values) {
    List<Object> parts = new ArrayList<>();
    for (KeyPart part : key) {
      parts.add(checked(part, values.get(part.name())));
    }
    List<Mutation> mutations = new ArrayList<>();
    values.forEach(
        (name, value) -> {
          if (field(name) instanceof Column c) {
            mutations.add(
                value == null
                    ? new Mutation.DeleteCells(c.family(), c.qualifier(), 0, Long.MAX_VALUE)
                    : new Mutation.SetCell(
                        c.family(),
                        c.qualifier(),
                        Mutation.SERVER_TIME,
                        c.type().encode(checked(c, value))));
          }
        });
    return new RowMutation(encodeKey(parts), mutations, true);
  }

  /** Every field of a row by name, in order, with null for an absent cell. */
  public Map<String, @Nullable Object> values(Row row) {
    List<Object> parts = decodeKey(row.key());
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (Field field : fields) {
      if (field instanceof KeyPart part) {
        values.put(part.name(), parts.get(part.position()));
      } else if (field instanceof Column c) {
        values.put(
            c.name(), row.value(c.family(), c.qualifier()).map(c.type()::decode).orElse(null));
      }
    }
    return values;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TypedSchema schema && fields.equals(schema.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return fields.toString();
  }

  private <T extends Field> List<T> only(Class<T> kind) {
    return fields.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  private String notAKey(Bytes row) {
    List<String> parts = key.stream().map(part -> part.name() + " " + part.type()).toList();
    return "row '" + row + "' is not a key of this typed table, whose key is " + parts;
  }

  private static Object checked(Field field, @Nullable Object value) {
    if (value == null) {
      throw new IllegalArgumentException("key column '" + field.name() + "' must not be null");
    }
    if (!field.type().javaType().isInstance(value)) {
      throw new IllegalArgumentException(
          "column '%s' takes a %s, not a %s"
              .formatted(
                  field.name(),
                  field.type().javaType().getSimpleName(),
                  value.getClass().getSimpleName()));
    }
    return value;
  }
}
