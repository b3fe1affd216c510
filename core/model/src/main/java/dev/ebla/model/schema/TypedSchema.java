package dev.ebla.model.schema;

import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Limits;
import dev.ebla.model.Mutation;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.ValueCodec;
import dev.ebla.model.schema.Field.Column;
import dev.ebla.model.schema.Field.FamilyMap;
import dev.ebla.model.schema.Field.KeyPart;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A typed table's fields, in the order that SQL shows them, and the mapping between their Java
 * values (see {@link ColumnType#javaType}) and row keys and cells.
 */
public final class TypedSchema {
  private final List<Field> fields;
  private final KeyLayout layout;
  private final List<Column> columns;
  private final List<FamilyMap> maps;

  public TypedSchema(List<Field> fields, Salt salt) {
    this.fields = List.copyOf(fields);
    layout =
        new KeyLayout(
            only(KeyPart.class).stream()
                .sorted(Comparator.comparingInt(KeyPart::position))
                .toList(),
            salt);
    columns = only(Column.class);
    maps = only(FamilyMap.class);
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
    for (FamilyMap map : maps) {
      if (only(Field.Stored.class).stream().filter(f -> f.family().equals(map.family())).count()
          > 1) {
        throw new IllegalArgumentException(
            "'%s' is the whole of family '%s', so no other column can be stored there"
                .formatted(map.name(), map.family()));
      }
    }
  }

  /** Other fields, with the same salt. */
  public TypedSchema withFields(List<Field> newFields) {
    return new TypedSchema(newFields, salt());
  }

  public List<Field> fields() {
    return fields;
  }

  /** The key's parts, in the order in which they sort. */
  public List<KeyPart> key() {
    return layout.parts();
  }

  public KeyLayout keyLayout() {
    return layout;
  }

  public Salt salt() {
    return layout.salt();
  }

  public List<Column> columns() {
    return columns;
  }

  public List<FamilyMap> maps() {
    return maps;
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
   * The row key with these parts; with only the leading parts, the prefix that those rows share. In
   * a salted table that takes all of the salted parts.
   */
  public Bytes encodeKey(List<?> parts) {
    return layout.rowKey(layout.plainKey(parts));
  }

  /** The rows whose keys have these leading parts. */
  public RowSet rowsWith(List<?> parts) {
    return layout.rowsOf(RowSet.of(RowRange.prefix(layout.plainKey(parts))));
  }

  /** The rows from one key, or its leading parts, up to but not including another. */
  public RowSet rowsBetween(List<?> from, List<?> to) {
    return layout.rowsOf(RowSet.of(new RowRange(layout.plainKey(from), layout.plainKey(to))));
  }

  /** The splits that give each bucket of the salt a tablet; none if there is no salt. */
  public List<Bytes> bucketStarts() {
    return layout.bucketStarts();
  }

  /** The parts of a row key. Throws {@link IllegalArgumentException} if it is not of this table. */
  public List<Object> decodeKey(Bytes row) {
    List<Bytes> parts = splitKey(row);
    return key().stream().map(part -> part.type().decode(parts.get(part.position()))).toList();
  }

  /** As {@link #decodeKey}, with each part as a cell of its type would hold it. */
  public List<Bytes> splitKey(Bytes row) {
    return layout.split(row);
  }

  /** Throws {@link IllegalArgumentException} if the cell belongs to a field and does not fit it. */
  public void checkCell(String family, Bytes qualifier, Bytes value) {
    for (Column column : columns) {
      if (column.qualifier().equals(qualifier) && column.family().equals(family)) {
        check(column, column.type(), value);
      }
    }
    for (FamilyMap map : maps) {
      if (map.family().equals(family)) {
        check(map, map.type().item(0), qualifier);
        check(map, map.type().item(1), value);
      }
    }
  }

  /**
   * Writes a row by field name. A null erases the stored value; an omitted column keeps it. A map
   * replaces its whole family.
   */
  public RowMutation upsert(Map<String, ? extends @Nullable Object> values) {
    List<@Nullable Object> parts = new ArrayList<>();
    key().forEach(part -> parts.add(values.get(part.name())));
    List<Mutation> mutations = new ArrayList<>();
    values.forEach((name, value) -> {
      if (field(name) instanceof Field.Stored field) {
        mutations.addAll(assign(field, value == null ? null : encode(field, value)));
      }
    });
    return new RowMutation(encodeKey(parts), mutations, true);
  }

  /** What gives a field this encoded value, or erases it. */
  public static List<Mutation> assign(Field.Stored field, @Nullable Bytes value) {
    if (field instanceof Column c) {
      return List.of(
          value == null
              ? new Mutation.DeleteCells(c.family(), c.qualifier(), 0, Long.MAX_VALUE)
              : set(c, c.qualifier(), value));
    }
    List<Mutation> mutations = new ArrayList<>(List.of(new Mutation.DeleteFamily(field.family())));
    cellsOf((FamilyMap) field, value == null ? Bytes.EMPTY : value)
        .forEach((qualifier, cell) -> mutations.add(set(field, qualifier, cell)));
    return List.copyOf(mutations);
  }

  /** The error for a write in which two rows have this key. */
  public IllegalArgumentException duplicateKey(Bytes row) {
    return new IllegalArgumentException(
        "two rows in one write have the key " + decodeKey(row) + "; nothing was written");
  }

  /** The qualifiers and values that an encoded map puts in its family. A null puts none. */
  public static SortedMap<Bytes, Bytes> cellsOf(FamilyMap map, Bytes encoded) {
    SortedMap<Bytes, Bytes> cells = new TreeMap<>();
    List<@Nullable Bytes> items = ValueCodec.split(encoded);
    for (int i = 0; i < items.size(); i += 2) {
      Bytes qualifier = Objects.requireNonNull(items.get(i));
      Limits.check("a key of '" + map.name() + "'", qualifier.size(), Limits.QUALIFIER_BYTES);
      Bytes value = items.get(i + 1);
      if (value != null) {
        cells.put(qualifier, value);
      }
    }
    return cells;
  }

  /** Every field of a row by name, in order, with null for an absent cell. */
  public Map<String, @Nullable Object> values(Row row) {
    List<@Nullable Bytes> cells = encodedValues(row, fields);
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (Field field : fields) {
      Bytes cell = cells.get(values.size());
      values.put(field.name(), cell == null ? null : field.type().decode(cell));
    }
    return values;
  }

  /** Some fields of a row, each as a cell of its type would hold it. */
  public List<@Nullable Bytes> encodedValues(Row row, List<? extends Field> wanted) {
    List<Bytes> parts = splitKey(row.key());
    List<@Nullable Bytes> values = new ArrayList<>(wanted.size());
    for (Field field : wanted) {
      if (field instanceof KeyPart part) {
        values.add(parts.get(part.position()));
      } else if (field instanceof Column c) {
        values.add(row.value(c.family(), c.qualifier()).orElse(null));
      } else {
        values.add(mapOf(row, ((FamilyMap) field).family()));
      }
    }
    return values;
  }

  /** Chooses the newest cells of these fields. With key parts alone, it chooses everything. */
  public static Selection selectionOf(Collection<? extends Field> wanted) {
    Selection selection = Selection.NEWEST;
    for (Field field : wanted) {
      if (field instanceof Column column) {
        selection = selection.column(column.family(), column.qualifier());
      } else if (field instanceof FamilyMap map) {
        selection = selection.family(map.family());
      }
    }
    return selection;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TypedSchema schema
        && fields.equals(schema.fields)
        && salt().equals(schema.salt());
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return fields + (salt().isPresent() ? " salted: " + salt() : "");
  }

  static Bytes encode(Field field, @Nullable Object value) {
    if (value == null) {
      throw new IllegalArgumentException("key column '" + field.name() + "' must not be null");
    }
    try {
      return field.type().encode(value);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("column '" + field.name() + "' " + e.getMessage(), e);
    }
  }

  private <T extends Field> List<T> only(Class<T> kind) {
    return fields.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  private static Mutation set(Field.Stored field, Bytes qualifier, Bytes value) {
    return new Mutation.SetCell(field.family(), qualifier, Mutation.SERVER_TIME, value);
  }

  private static Bytes mapOf(Row row, String family) {
    ByteWriter map = new ByteWriter();
    Bytes last = null;
    for (Cell cell : row.cells()) {
      if (cell.family().equals(family) && !cell.qualifier().equals(last)) {
        last = cell.qualifier();
        ValueCodec.writeItem(map, last);
        ValueCodec.writeItem(map, cell.value());
      }
    }
    return map.toBytes();
  }

  private static void check(Field field, ColumnType type, Bytes cell) {
    if (type.width() > 0 && type.width() != cell.size()) {
      throw new IllegalArgumentException(
          "column '%s' is a %s, which takes %d bytes, not %d"
              .formatted(field.name(), type, type.width(), cell.size()));
    }
    try {
      if (type.javaType() != String.class) {
        type.decode(cell);
      }
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("in column '" + field.name() + "', " + e.getMessage(), e);
    }
  }
}
