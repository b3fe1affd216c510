package dev.ebla.spark.table;

import dev.ebla.model.schema.Family;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names of a table's properties, and their values for a schema. docs/spark.md lists them. */
final class TableProperties {
  static final String KEY = "key";
  static final String SALT = "salt";
  static final String SALT_COLUMNS = "salt.columns";
  static final GcRule USUAL_RULE = new GcRule.MaxVersions(1);

  private static final Pattern FAMILY =
      Pattern.compile("(family)\\.(.+)\\.(columns|map|rule|group)");
  private static final Pattern GROUP = Pattern.compile("(group)\\.(.+)\\.([a-z-]+)");

  /** A setting of a family or, if not {@code ofFamily}, of a locality group. */
  record Setting(boolean ofFamily, String owner, String name) {}

  private TableProperties() {}

  /** With no prefix, a setting is the default family's or group's. */
  static Setting parse(String property) {
    String plain = property.toLowerCase(Locale.ROOT);
    if (plain.equals("rule")) {
      return new Setting(true, TableSchema.DEFAULT_FAMILY, plain);
    }
    if (StorageOptions.COLUMNS.settings().containsKey(plain)) {
      return new Setting(false, LocalityGroup.DEFAULT, plain);
    }
    for (Pattern pattern : List.of(FAMILY, GROUP)) {
      Matcher parts = pattern.matcher(property);
      if (parts.matches()) {
        return new Setting(parts.group(1).equals("family"), parts.group(2), parts.group(3));
      }
    }
    throw new IllegalArgumentException(
        "unknown table property '%s'; there are key, salt, salt.columns, rule, family.NAME.[columns, map, rule, group] and, alone or after group.NAME., %s"
            .formatted(property, StorageOptions.COLUMNS.settings().keySet()));
  }

  /** Those with which {@code CREATE TABLE} would make the same table. */
  static Map<String, String> of(TableSchema schema) {
    Map<String, String> properties = new TreeMap<>();
    TypedSchema typed = schema.typed();
    if (typed != null) {
      properties.put(KEY, namesOf(typed.key().stream()));
      if (typed.salt().isPresent()) {
        properties.put(SALT, Integer.toString(typed.salt().buckets()));
        properties.put(SALT_COLUMNS, namesOf(typed.key().stream().limit(typed.salt().parts())));
      }
      for (Field.FamilyMap map : typed.maps()) {
        properties.put("family." + map.family() + ".map", map.name());
      }
      for (Field.Column column : typed.columns()) {
        if (!column.family().equals(TableSchema.DEFAULT_FAMILY)) {
          properties.merge(
              "family." + column.family() + ".columns", column.name(), (a, b) -> a + "," + b);
        }
      }
    }
    for (Family family : schema.families()) {
      boolean usual = family.name().equals(TableSchema.DEFAULT_FAMILY);
      properties.put(
          usual ? "rule" : "family." + family.name() + ".rule", family.rule().toString());
    }
    schema.groups().forEach(group -> addGroup(schema, group, properties));
    return properties;
  }

  private static void addGroup(
      TableSchema schema, LocalityGroup group, Map<String, String> properties) {
    boolean usual = group.name().equals(LocalityGroup.DEFAULT);
    String prefix = usual ? "" : "group." + group.name() + ".";
    group.options().settings().forEach((name, value) -> properties.put(prefix + name, value));
    for (Family family : schema.families()) {
      if (!usual && family.groupId() == group.id()) {
        properties.put("family." + family.name() + ".group", group.name());
      }
    }
  }

  private static String namesOf(Stream<? extends Field> fields) {
    return fields.map(Field::name).collect(Collectors.joining(","));
  }
}
