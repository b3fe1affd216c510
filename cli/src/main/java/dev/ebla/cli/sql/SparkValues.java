package dev.ebla.cli.sql;

import dev.ebla.model.Bytes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Spark's values as those that a row printer takes. */
final class SparkValues {
  private SparkValues() {}

  static List<@Nullable Object> ofRow(Row row) {
    return ofList(row.toSeq());
  }

  private static List<@Nullable Object> ofList(scala.collection.Seq<?> elements) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Object element : CollectionConverters.asJava(elements)) {
      values.add(of(element));
    }
    return values;
  }

  private static @Nullable Object of(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return Bytes.wrap(bytes);
    }
    if (value instanceof scala.collection.Seq<?> array) {
      return ofList(array);
    }
    if (value instanceof scala.collection.Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      CollectionConverters.asJava(map).forEach((key, entry) -> entries.put(of(key), of(entry)));
      return entries;
    }
    if (value instanceof Row struct) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      String[] names = struct.schema().fieldNames();
      for (int i = 0; i < names.length; i++) {
        fields.put(names[i], of(struct.get(i)));
      }
      return fields;
    }
    return value;
  }
}
