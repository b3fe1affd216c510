package dev.ebla.spark.table;

import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.SchemaChange;
import dev.ebla.model.schema.StorageOptions;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.jspecify.annotations.Nullable;

/** {@code ALTER TABLE}, as steps of a schema's change. */
public final class TableChanges {
  private TableChanges() {}

  public static void apply(TableChange change, SchemaChange steps) {
    switch (change) {
      case TableChange.SetProperty set -> set(set.property(), set.value(), steps);
      case TableChange.RemoveProperty remove -> set(remove.property(), null, steps);
      case TableChange.AddColumn add -> {
        String name = nameOf(add);
        steps.addColumn(name, TableDefinition.typeOf(name, add.dataType(), add.isNullable()));
        if (add.position() != null) {
          move(name, add.position(), steps);
        }
      }
      case TableChange.DeleteColumn drop -> {
        if (!drop.ifExists() || namesIn(steps).contains(nameOf(drop))) {
          steps.dropColumn(nameOf(drop));
        }
      }
      case TableChange.RenameColumn rename -> steps.renameColumn(nameOf(rename), rename.newName());
      case TableChange.UpdateColumnPosition move -> move(nameOf(move), move.position(), steps);
      default ->
          throw new UnsupportedOperationException(
              "Ebla can add, drop, rename and move columns, and set properties, but has no %s; use REPLACE TABLE … AS"
                  .formatted(change.getClass().getSimpleName()));
    }
  }

  /** A null puts back what a new table would have. */
  private static void set(String property, @Nullable String value, SchemaChange steps) {
    if (property.matches("(?i)key|salt|salt\\.columns|family\\..+\\.(columns|map)")) {
      throw new IllegalArgumentException(
          "'" + property + "' cannot change; use REPLACE TABLE … AS");
    }
    TableProperties.Setting setting = TableProperties.parse(property);
    String owner = setting.owner();
    if (!setting.ofFamily()) {
      boolean typed = steps.current().typed() != null;
      String usual =
          (typed ? StorageOptions.COLUMNS : StorageOptions.ROWS)
              .settings()
              .getOrDefault(setting.name(), "");
      steps.setOptions(
          owner, steps.options(owner).with(setting.name(), value == null ? usual : value));
    } else if (setting.name().equals("group")) {
      steps.moveFamily(owner, value == null ? LocalityGroup.DEFAULT : value);
    } else if (value != null) {
      steps.setRule(owner, GcRule.parse(value));
    } else {
      throw new IllegalArgumentException(
          "a family always has a rule; set '" + property + "' to another");
    }
  }

  private static void move(String name, TableChange.ColumnPosition position, SchemaChange steps) {
    List<String> others = new ArrayList<>(namesIn(steps));
    others.remove(name);
    steps.moveColumn(
        name, position instanceof TableChange.After after ? others.indexOf(after.column()) + 1 : 0);
  }

  private static List<String> namesIn(SchemaChange steps) {
    return steps.current().requireTyped().fields().stream().map(Field::name).toList();
  }

  private static String nameOf(TableChange.ColumnChange change) {
    if (change.fieldNames().length > 1) {
      throw new UnsupportedOperationException(
          "a nested value is stored whole, so '%s' cannot change alone; add a new column"
              .formatted(String.join(".", change.fieldNames())));
    }
    return change.fieldNames()[0];
  }
}
