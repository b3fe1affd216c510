package dev.ebla.cli.text;

import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table's column names and cell values as text. A typed column's values go by its type. */
public final class ColumnText {
  /** Where a column's cells are stored. */
  public record Place(String family, Bytes qualifier) {}

  private final TableSchema schema;
  private final Map<Place, Field.Column> typedByPlace = new HashMap<>();
  private final Map<String, Place> typedByName = new HashMap<>();
  private final Map<String, Field.FamilyMap> mapsByFamily = new HashMap<>();

  public ColumnText(TableSchema schema) {
    this.schema = schema;
    TypedSchema typed = schema.typed();
    if (typed != null) {
      typed.maps().forEach(map -> mapsByFamily.put(map.family(), map));
      for (Field.Column column : typed.columns()) {
        Place place = new Place(column.family(), column.qualifier());
        typedByPlace.put(place, column);
        typedByName.put(column.name(), place);
      }
    }
  }

  /** Reads {@code FAMILY:QUALIFIER} or a typed column's name. Null if the text is neither. */
  public @Nullable Place findColumn(String text) {
    int colon = text.indexOf(':');
    if (colon < 0 || typedByName.containsKey(text)) {
      return typedByName.get(text);
    }
    String family = schema.family(text.substring(0, colon)).name();
    return new Place(family, Escapes.parse(text.substring(colon + 1)));
  }

  public Place parseColumn(String text) {
    Place place = findColumn(text);
    if (place == null) {
      String names =
          typedByName.isEmpty()
              ? ""
              : ", or one of " + typedByName.keySet().stream().sorted().toList();
      throw new IllegalArgumentException(
          "'" + text + "' is not a column; write FAMILY:QUALIFIER" + names);
    }
    return place;
  }

  /** A column and a value for it. */
  public record Assignment(String family, Bytes qualifier, Bytes value) {}

  /** Reads {@code COLUMN=VALUE}. */
  public Assignment parseAssignment(String text) {
    int equals = text.indexOf('=');
    if (equals < 0) {
      throw new IllegalArgumentException(
          "'" + text + "' has no value; write FAMILY:QUALIFIER=VALUE");
    }
    Place place = parseColumn(text.substring(0, equals));
    return new Assignment(
        place.family(), place.qualifier(), parseValue(place, text.substring(equals + 1)));
  }

  public Bytes parseValue(Place place, String text) {
    Field column = fieldAt(place);
    return column == null
        ? Escapes.parse(text)
        : column.type().encode(TypedText.parse(column, text));
  }

  /** A cell's value, to print. Strings stay bytes, which print as {@link #parseValue} reads. */
  public Object showValue(Cell cell) {
    Field column = fieldAt(new Place(cell.family(), cell.qualifier()));
    return column == null || column.type().kind() == ColumnType.Kind.STRING
        ? cell.value()
        : column.type().decode(cell.value());
  }

  /** The typed column that is stored here. Each cell of a map's family counts as one. */
  private @Nullable Field fieldAt(Place place) {
    Field.FamilyMap map = mapsByFamily.get(place.family());
    return map == null
        ? typedByPlace.get(place)
        : new Field.Column(map.name(), map.type().item(1), place.family(), place.qualifier());
  }
}
