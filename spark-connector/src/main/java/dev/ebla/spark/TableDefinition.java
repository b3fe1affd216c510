package dev.ebla.spark;

import com.google.common.base.Splitter;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.spark.types.SparkTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** {@code CREATE TABLE} and its properties, to a table's schema and back. */
final class TableDefinition {
  private static final String KEY = "key";
  private static final String LAYOUT = "layout";
  private static final Set<String> ADDED_BY_SPARK =
      Set.of(TableCatalog.PROP_OWNER, TableCatalog.PROP_PROVIDER);

  private TableDefinition() {}

  static TableSchema schemaOf(TableInfo info) {
    if (info.partitions().length > 0) {
      throw new IllegalArgumentException(
          "an Ebla table is partitioned by its key; put those columns first in the 'key' property");
    }
    CaseInsensitiveStringMap properties = new CaseInsensitiveStringMap(info.properties());
    for (String name : properties.keySet()) {
      if (!name.equals(KEY) && !name.equals(LAYOUT) && !ADDED_BY_SPARK.contains(name)) {
        throw new IllegalArgumentException(
            "unknown table property '" + name + "'; Ebla's are 'key' and 'layout'");
      }
    }
    List<String> key =
        Splitter.on(',')
            .trimResults()
            .omitEmptyStrings()
            .splitToList(properties.getOrDefault(KEY, "").toLowerCase(Locale.ROOT));
    if (key.isEmpty()) {
      throw new IllegalArgumentException(
          "an Ebla table needs a key; name its columns with TBLPROPERTIES ('key' = 'a,b')");
    }
    List<String> unmatched = new ArrayList<>(key);
    TableSchema.Builder schema = TableSchema.builder();
    for (Column column : info.columns()) {
      ColumnType type = SparkTypes.toEbla(column.name(), column.dataType());
      String name = column.name().toLowerCase(Locale.ROOT);
      if (unmatched.remove(name)) {
        schema.field(new Field.KeyPart(column.name(), type, key.indexOf(name)));
      } else if (column.nullable()) {
        schema.column(column.name(), type);
      } else {
        throw new IllegalArgumentException(
            "column '" + column.name() + "' cannot be NOT NULL: only key columns are");
      }
    }
    if (!unmatched.isEmpty()) {
      throw new IllegalArgumentException(
          "the key names '" + unmatched.get(0) + "', which is not a column or is named twice");
    }
    return schema
        .group(LocalityGroup.DEFAULT, layout(properties.getOrDefault(LAYOUT, "columns")))
        .build();
  }

  static Map<String, String> propertiesOf(TableSchema schema) {
    return Map.of(
        KEY,
        schema.requireTyped().key().stream().map(Field::name).collect(Collectors.joining(",")),
        LAYOUT,
        schema.groups().get(0).options().runBytes() > 0 ? "columns" : "rows");
  }

  private static StorageOptions layout(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "columns" -> StorageOptions.COLUMNS;
      case "rows" -> StorageOptions.ROWS;
      default ->
          throw new IllegalArgumentException("'layout' is 'columns' or 'rows', not '" + name + "'");
    };
  }
}
