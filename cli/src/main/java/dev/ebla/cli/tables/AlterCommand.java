package dev.ebla.cli.tables;

import dev.ebla.cli.command.CommandException;
import dev.ebla.cli.command.TableCommand;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.SchemaChange;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ebla alter}. */
@Command(
    name = "alter",
    description = {
      "Change a table's families, columns or locality groups while it is served, or rename it.",
      "The changes apply together, in the order of the options below."
    },
    footer =
        "  ebla alter pages --add-family links:age=30d --rule html:versions=5 --group big=html")
public final class AlterCommand extends TableCommand {
  private static final String RULE = "FAMILY:RULE";
  private static final String RENAMING = "OLD=NEW";

  @Option(names = "--drop-column", paramLabel = "NAME", description = "Delete a typed column.")
  private List<String> droppedColumns = new ArrayList<>();

  @Option(names = "--drop-family", paramLabel = "NAME", description = "Delete a family.")
  private List<String> droppedFamilies = new ArrayList<>();

  @Option(
      names = "--drop-group",
      paramLabel = "GROUP",
      description = "Move a locality group's families into the group 'default'.")
  private List<String> droppedGroups = new ArrayList<>();

  @Option(
      names = "--rename-column",
      paramLabel = RENAMING,
      description = "Rename a typed column or a part of the key.")
  private List<String> renamedColumns = new ArrayList<>();

  @Option(
      names = "--add-family",
      paramLabel = Definitions.FAMILY,
      description = "Add a family, and the versions it keeps: " + Definitions.RULES)
  private List<String> addedFamilies = new ArrayList<>();

  @Option(
      names = "--add-column",
      paramLabel = Definitions.COLUMN,
      description = "Add a typed column, which is null in every row.")
  private List<String> addedColumns = new ArrayList<>();

  @Option(
      names = "--rule",
      paramLabel = RULE,
      description = "Change the versions that a family keeps. What was collected stays gone.")
  private List<String> rules = new ArrayList<>();

  @Mixin private final GroupOptions groups = new GroupOptions();

  @Option(names = "--rename", paramLabel = "NAME", description = "Rename the table; goes alone.")
  private @Nullable String newName;

  @Override
  protected void run() {
    boolean changesSchema =
        groups.isGiven()
            || Stream.of(
                    droppedColumns,
                    droppedFamilies,
                    droppedGroups,
                    renamedColumns,
                    addedFamilies,
                    addedColumns,
                    rules)
                .anyMatch(given -> !given.isEmpty());
    if (newName == null && !changesSchema) {
      throw new CommandException("say what to change; see 'ebla alter --help'");
    }
    if (newName != null && changesSchema) {
      throw new CommandException("--rename goes alone; make the other changes in another command");
    }
    if (newName != null) {
      client().admin().renameTable(tableName(), newName);
    } else {
      client().admin().alterTable(tableName(), this::apply);
    }
  }

  private void apply(SchemaChange change) {
    droppedColumns.forEach(change::dropColumn);
    droppedFamilies.forEach(change::dropFamily);
    droppedGroups.forEach(change::dropGroup);
    for (String text : renamedColumns) {
      Definitions.Pair names = Definitions.pair(text, '=', RENAMING);
      change.renameColumn(names.left(), names.right());
    }
    addedFamilies.forEach(family -> Definitions.family(family, change::addFamily));
    addedColumns.forEach(column -> change.addField(Definitions.column(column)));
    for (String text : rules) {
      Definitions.Pair rule = Definitions.pair(text, ':', RULE);
      change.setRule(rule.left(), GcRule.parse(rule.right()));
    }
    groups.applyTo(change);
  }
}
