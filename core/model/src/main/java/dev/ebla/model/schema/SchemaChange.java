package dev.ebla.model.schema;

import static java.util.Objects.requireNonNull;

import dev.ebla.model.Bytes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Derives a table's next schema from its present one. Steps apply in the order of the calls, and
 * throw {@link IllegalArgumentException} if they do not fit. A locality group exists for as long as
 * some family is in it.
 */
public final class SchemaChange {
  private final TableSchema base;
  private final Map<String, Family> families = new LinkedHashMap<>();
  private final Map<String, LocalityGroup> groups = new LinkedHashMap<>();
  private final Set<String> givenOptions = new HashSet<>();
  private final List<Field> fields = new ArrayList<>();
  private int lastId;

  private SchemaChange(TableSchema base) {
    this.base = base;
    base.families().forEach(family -> families.put(family.name(), family));
    base.groups().forEach(group -> groups.put(group.name(), group));
    TypedSchema typed = base.typed();
    if (typed != null) {
      fields.addAll(typed.fields());
    }
    lastId = base.lastId();
  }

  public static SchemaChange of(TableSchema schema) {
    return new SchemaChange(schema);
  }

  public SchemaChange addFamily(String name, GcRule rule) {
    return addFamily(name, rule, LocalityGroup.DEFAULT);
  }

  public SchemaChange addFamily(String name, GcRule rule, String group) {
    if (families.containsKey(name)) {
      throw new IllegalArgumentException("the table already has a family '" + name + "'");
    }
    int groupId = groupNamed(group).id();
    return put(new Family(++lastId, name, rule, groupId));
  }

  /** Its cells are gone at once, and a new family of the same name starts empty. */
  public SchemaChange dropFamily(String name) {
    families.remove(family(name).name());
    for (Field field : fields) {
      if (field instanceof Field.Column column && column.family().equals(name)) {
        throw new IllegalArgumentException(
            "family '%s' holds column '%s'; drop that first".formatted(name, column.name()));
      }
    }
    return this;
  }

  /** Cells that the old rule has collected stay gone, even if the new one would keep them. */
  public SchemaChange setRule(String family, GcRule rule) {
    return put(family(family).withRule(rule));
  }

  public SchemaChange moveFamily(String family, String group) {
    return put(family(family).withGroupId(groupNamed(group).id()));
  }

  /** The options that a group has so far, or would start with. */
  public StorageOptions options(String group) {
    LocalityGroup known = groups.get(group);
    if (known != null) {
      return known.options();
    }
    return base.typed() == null ? StorageOptions.ROWS : StorageOptions.COLUMNS;
  }

  /** They apply to the files that are written from now on. */
  public SchemaChange setOptions(String group, StorageOptions options) {
    groups.put(group, new LocalityGroup(groupNamed(group).id(), group, options));
    givenOptions.add(group);
    return this;
  }

  /** Moves the group's families into {@link LocalityGroup#DEFAULT}. */
  public SchemaChange dropGroup(String name) {
    LocalityGroup group = groups.get(name);
    if (group == null) {
      throw new IllegalArgumentException(
          "unknown locality group '" + name + "'; the table has " + groups.keySet());
    }
    if (name.equals(LocalityGroup.DEFAULT)) {
      throw new IllegalArgumentException("to drop the default group, move its families to others");
    }
    List.copyOf(families.values()).stream()
        .filter(family -> family.groupId() == group.id())
        .forEach(family -> moveFamily(family.name(), LocalityGroup.DEFAULT));
    return this;
  }

  /** A column in {@link TableSchema#DEFAULT_FAMILY}, which is added if it is absent. */
  public SchemaChange addColumn(String name, ColumnType type) {
    return addColumn(name, type, TableSchema.DEFAULT_FAMILY);
  }

  /**
   * A column that is null in every row. Its qualifier is its name, {@code #} and an id, so that it
   * takes over no stored cell, of a dropped column or of any other.
   */
  public SchemaChange addColumn(String name, ColumnType type, String family) {
    if (family.equals(TableSchema.DEFAULT_FAMILY) && !families.containsKey(family)) {
      addFamily(family, new GcRule.MaxVersions(1));
    }
    Bytes qualifier = Bytes.utf8(name + "#" + ++lastId);
    return insert(fields.size(), new Field.Column(name, type, family(family).name(), qualifier));
  }

  /** As {@link #addColumn}: a column's own qualifier is not used. */
  public SchemaChange addField(Field field) {
    if (field instanceof Field.KeyPart) {
      throw new IllegalArgumentException("a table's key cannot change");
    }
    return field instanceof Field.Column column
        ? addColumn(column.name(), column.type(), column.family())
        : insert(fields.size(), field);
  }

  /** Its cells are gone at once, and a new column of the same name starts null. */
  public SchemaChange dropColumn(String name) {
    Field field = typed().field(name);
    if (field instanceof Field.KeyPart) {
      throw new IllegalArgumentException("'" + name + "' is part of the key, which cannot change");
    }
    fields.remove(field);
    if (field instanceof Field.Column column) {
      Family family = family(column.family());
      List<Bytes> dropped = new ArrayList<>(family.dropped());
      dropped.add(column.qualifier());
      put(family.withDropped(dropped));
    }
    return this;
  }

  /** Renames a column or a part of the key. A column keeps its qualifier. */
  public SchemaChange renameColumn(String from, String to) {
    Field field = typed().field(from);
    int position = fields.indexOf(field);
    fields.remove(position);
    return insert(position, field.withName(to));
  }

  /** Changes where SQL shows a column or a part of the key, counted from 0. */
  public SchemaChange moveColumn(String name, int position) {
    Field field = typed().field(name);
    if (position < 0 || position >= fields.size()) {
      throw new IllegalArgumentException(
          "a position is from 0 to " + (fields.size() - 1) + ", not " + position);
    }
    fields.remove(field);
    return insert(position, field);
  }

  /** The schema after the steps so far. */
  public TableSchema current() {
    List<LocalityGroup> used = groups.values().stream().filter(this::hasFamily).toList();
    return base.with(
        List.copyOf(families.values()), used, base.typed() == null ? null : typed(), lastId);
  }

  /** As {@link #current}, once all steps have been made. */
  public TableSchema build() {
    for (LocalityGroup group : groups.values()) {
      if (givenOptions.contains(group.name()) && !hasFamily(group)) {
        throw new IllegalArgumentException("no family is in locality group '" + group.name() + "'");
      }
    }
    return current();
  }

  private SchemaChange insert(int position, Field added) {
    fields.add(position, added);
    typed(); // refuses a name that is taken
    return this;
  }

  private TypedSchema typed() {
    return base.requireTyped().withFields(fields);
  }

  private boolean hasFamily(LocalityGroup group) {
    return families.values().stream().anyMatch(family -> family.groupId() == group.id());
  }

  private Family family(String name) {
    Family family = families.get(name);
    if (family == null) {
      throw new IllegalArgumentException(
          "unknown family '" + name + "'; the table has " + families.keySet());
    }
    return family;
  }

  private SchemaChange put(Family family) {
    families.put(family.name(), family);
    return this;
  }

  private LocalityGroup groupNamed(String name) {
    if (!groups.containsKey(name)) {
      groups.put(name, new LocalityGroup(++lastId, name, options(name)));
    }
    return requireNonNull(groups.get(name));
  }
}
