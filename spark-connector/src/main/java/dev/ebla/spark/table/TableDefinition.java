package dev.ebla.spark.table;

import com.google.common.base.Splitter;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.Salt;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.spark.types.SparkTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.types.DataType;

/** {@code CREATE TABLE} and its properties, as a table's schema. */
public final class TableDefinition {
  private static final Set<String> ADDED_BY_SPARK =
      Set.of(TableCatalog.PROP_OWNER, TableCatalog.PROP_PROVIDER);

  private final List<Column> columns;
  private final Map<String, String> ofKey = new HashMap<>();
  private final Map<String, Map<String, String>> families = new TreeMap<>();
  private final Map<String, StorageOptions> groups = new TreeMap<>();

  /** For each column that is not in the default family, the setting that places it. */
  private final Map<String, TableProperties.Setting> places = new HashMap<>();

  private TableDefinition(TableInfo info) {
    columns = List.of(info.columns());
    info.properties().forEach(this::set);
  }

  public static TableSchema schemaOf(TableInfo info) {
    if (info.partitions().length > 0) {
      throw new IllegalArgumentException(
          "an Ebla table is partitioned by its key; put those columns first in the 'key' property");
    }
    return new TableDefinition(info).build();
  }

  static ColumnType typeOf(String column, DataType type, boolean nullable) {
    if (!nullable) {
      throw new IllegalArgumentException(
          "column '" + column + "' cannot be NOT NULL: only key columns are");
    }
    return SparkTypes.toEbla(column, type);
  }

  private void set(String property, String value) {
    String plain = property.toLowerCase(Locale.ROOT);
    if (ADDED_BY_SPARK.contains(plain) || plain.startsWith(TableCatalog.OPTION_PREFIX)) {
      return;
    }
    if (Set.of(TableProperties.KEY, TableProperties.SALT, TableProperties.SALT_COLUMNS)
        .contains(plain)) {
      ofKey.put(plain, value);
      return;
    }
    TableProperties.Setting setting = TableProperties.parse(property);
    if (!setting.ofFamily()) {
      StorageOptions before = groups.getOrDefault(setting.owner(), StorageOptions.COLUMNS);
      groups.put(setting.owner(), before.with(setting.name(), value));
      return;
    }
    families.computeIfAbsent(setting.owner(), name -> new HashMap<>()).put(setting.name(), value);
    if (setting.name().equals("columns") || setting.name().equals("map")) {
      for (String column : namesIn(property, value)) {
        if (places.put(column, setting) != null) {
          throw new IllegalArgumentException("column '" + column + "' is given two families");
        }
      }
    }
  }

  private TableSchema build() {
    List<String> key = namesIn("the key", ofKey.getOrDefault(TableProperties.KEY, ""));
    if (key.isEmpty()) {
      throw new IllegalArgumentException(
          "an Ebla table needs a key; name its columns with TBLPROPERTIES ('key' = 'a,b')");
    }
    TableSchema.Builder schema = TableSchema.builder().salt(saltOf(key));
    columns.forEach(column -> schema.field(fieldOf(column, key.indexOf(column.name()))));
    families.forEach((name, settings) ->
        schema.family(
            name,
            settings.containsKey("rule")
                ? GcRule.parse(settings.get("rule"))
                : TableProperties.USUAL_RULE,
            settings.getOrDefault("group", LocalityGroup.DEFAULT)));
    groups.forEach(schema::group);
    return schema.build();
  }

  private Field fieldOf(Column column, int keyPosition) {
    String name = column.name();
    ColumnType type = typeOf(name, column.dataType(), column.nullable() || keyPosition >= 0);
    TableProperties.Setting place = places.get(name);
    if (keyPosition < 0) {
      String family = place == null ? TableSchema.DEFAULT_FAMILY : place.owner();
      return place != null && place.name().equals("map")
          ? new Field.FamilyMap(name, type, family)
          : new Field.Column(name, type, family, Bytes.utf8(name));
    }
    Field part = new Field.KeyPart(name, type, keyPosition);
    if (place != null) {
      throw new IllegalArgumentException(
          "column '" + name + "' is in the key, and so in no family");
    }
    if (!SparkTypes.isOrdered(type)) {
      throw new IllegalArgumentException(
          "column '%s' cannot be in the key: keys compare as bytes, and a %s does not"
              .formatted(name, column.dataType().sql()));
    }
    return part;
  }

  private Salt saltOf(List<String> key) {
    String buckets = ofKey.get(TableProperties.SALT);
    String hashed = ofKey.get(TableProperties.SALT_COLUMNS);
    if (buckets == null && hashed == null) {
      return Salt.NONE;
    }
    if (buckets == null || !buckets.matches("\\d{1,9}")) {
      throw new IllegalArgumentException("'salt' must be a number of buckets, from 2 to 256");
    }
    List<String> parts = hashed == null ? key : namesIn(TableProperties.SALT_COLUMNS, hashed);
    if (Collections.indexOfSubList(key, parts) != 0) {
      throw new IllegalArgumentException(
          "'salt.columns' must be the first columns of the key " + key);
    }
    return new Salt(Integer.parseInt(buckets), parts.size());
  }

  /** The columns in a list, spelt as they were declared. */
  private List<String> namesIn(String property, String list) {
    List<String> names = new ArrayList<>();
    for (String given : Splitter.on(',').trimResults().omitEmptyStrings().split(list)) {
      names.add(
          columns.stream()
              .map(Column::name)
              .filter(name -> name.equalsIgnoreCase(given) && !names.contains(name))
              .findFirst()
              .orElseThrow(() ->
                  new IllegalArgumentException(
                      "%s names '%s', which is not a column or is named twice"
                          .formatted(property, given))));
    }
    return names;
  }
}
