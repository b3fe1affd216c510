package dev.ebla.model.schema;

import dev.ebla.model.Bytes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table's families and locality groups, and its typed fields if it has any.
 *
 * @param lastId the highest id that a family or group of this table has ever had
 */
public record TableSchema(
    List<Family> families, List<LocalityGroup> groups, @Nullable TypedSchema typed, int lastId) {
  /** The family of typed columns that name no other. It keeps one version. */
  public static final String DEFAULT_FAMILY = "d";

  public TableSchema {
    families = families.stream().sorted(Comparator.comparingInt(Family::id)).toList();
    groups = List.copyOf(groups);
    if (families.isEmpty()) {
      throw new IllegalArgumentException("a table needs at least one family");
    }
    List<String> names = new ArrayList<>();
    for (Family family : families) {
      if (names.contains(family.name())) {
        throw new IllegalArgumentException("two families are named '" + family.name() + "'");
      }
      names.add(family.name());
      if (family.id() < 1 || groups.stream().noneMatch(group -> group.id() == family.groupId())) {
        throw new IllegalArgumentException("family '" + family.name() + "' has an invalid id");
      }
    }
    if (typed != null) {
      for (Field field : typed.fields()) {
        if (field instanceof Field.Stored stored && !names.contains(stored.family())) {
          throw unknownFamily(stored.family(), families);
        }
      }
    }
  }

  public static Builder builder() {
    return new Builder();
  }

  /** This schema with other families, groups and fields. */
  public TableSchema with(
      List<Family> newFamilies,
      List<LocalityGroup> newGroups,
      @Nullable TypedSchema newTyped,
      int newLastId) {
    return new TableSchema(newFamilies, newGroups, newTyped, newLastId);
  }

  /** Throws {@link IllegalArgumentException} if the table has no such family. */
  public Family family(String name) {
    for (Family family : families) {
      if (family.name().equals(name)) {
        return family;
      }
    }
    throw unknownFamily(name, families);
  }

  /** Null if the family has been dropped. */
  public @Nullable Family familyById(int id) {
    for (Family family : families) {
      if (family.id() == id) {
        return family;
      }
    }
    return null;
  }

  /** Throws {@link IllegalArgumentException} if the table holds raw cells only. */
  public TypedSchema requireTyped() {
    if (typed == null) {
      throw new IllegalArgumentException("the table has raw cells, not typed columns");
    }
    return typed;
  }

  private static IllegalArgumentException unknownFamily(String name, List<Family> families) {
    List<String> names = families.stream().map(Family::name).toList();
    return new IllegalArgumentException("unknown family '" + name + "'; the table has " + names);
  }

  /** Describes a new table, and gives out its ids. */
  public static final class Builder {
    private record NewFamily(String name, GcRule rule, String group) {}

    private final List<NewFamily> families = new ArrayList<>();
    private final Map<String, StorageOptions> options = new LinkedHashMap<>();
    private final List<Field> fields = new ArrayList<>();
    private Salt salt = Salt.NONE;

    private Builder() {}

    /** A family that keeps every version. */
    public Builder family(String name) {
      return family(name, GcRule.KEEP_ALL);
    }

    public Builder family(String name, GcRule rule) {
      return family(name, rule, LocalityGroup.DEFAULT);
    }

    public Builder family(String name, GcRule rule, String group) {
      families.add(new NewFamily(name, rule, group));
      return this;
    }

    /** Sets the options of a group that some family names, or of {@link LocalityGroup#DEFAULT}. */
    public Builder group(String name, StorageOptions groupOptions) {
      options.put(name, groupOptions);
      return this;
    }

    /** The next part of the row key. */
    public Builder key(String name, ColumnType type) {
      int position = (int) fields.stream().filter(Field.KeyPart.class::isInstance).count();
      return field(new Field.KeyPart(name, type, position));
    }

    /** A column in {@link #DEFAULT_FAMILY}, whose qualifier is its name. */
    public Builder column(String name, ColumnType type) {
      return field(new Field.Column(name, type, DEFAULT_FAMILY, Bytes.utf8(name)));
    }

    /** A column that is the whole of a family, which {@link #family} must also declare. */
    public Builder map(String name, ColumnType key, ColumnType value, String family) {
      return field(new Field.FamilyMap(name, ColumnType.map(key, value), family));
    }

    /** Spreads the rows over so many buckets, by a hash of the whole key. */
    public Builder salt(int buckets) {
      return salt(new Salt(buckets, Salt.WHOLE_KEY));
    }

    public Builder salt(Salt newSalt) {
      salt = newSalt;
      return this;
    }

    public Builder field(Field field) {
      fields.add(field);
      return this;
    }

    public TableSchema build() {
      TypedSchema typed =
          fields.isEmpty() && !salt.isPresent() ? null : new TypedSchema(fields, salt);
      List<NewFamily> wanted = new ArrayList<>(families);
      if (typed != null && needsDefaultFamily(typed)) {
        wanted.add(new NewFamily(DEFAULT_FAMILY, new GcRule.MaxVersions(1), LocalityGroup.DEFAULT));
      }
      StorageOptions usual = typed == null ? StorageOptions.ROWS : StorageOptions.COLUMNS;
      Map<String, LocalityGroup> groups = new LinkedHashMap<>();
      List<Family> built = new ArrayList<>();
      int id = 0;
      for (NewFamily family : wanted) {
        LocalityGroup group = groups.get(family.group());
        if (group == null) {
          group =
              new LocalityGroup(++id, family.group(), options.getOrDefault(family.group(), usual));
          groups.put(group.name(), group);
        }
        built.add(new Family(++id, family.name(), family.rule(), group.id()));
      }
      for (String group : options.keySet()) {
        if (!groups.containsKey(group)) {
          throw new IllegalArgumentException("no family is in locality group '" + group + "'");
        }
      }
      return new TableSchema(built, List.copyOf(groups.values()), typed, id);
    }

    private boolean needsDefaultFamily(TypedSchema typed) {
      return families.isEmpty()
          || (families.stream().noneMatch(family -> family.name().equals(DEFAULT_FAMILY))
              && typed.columns().stream().anyMatch(c -> c.family().equals(DEFAULT_FAMILY)));
    }
  }
}
