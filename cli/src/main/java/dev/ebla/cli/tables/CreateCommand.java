package dev.ebla.cli.tables;

import dev.ebla.cli.command.CommandException;
import dev.ebla.cli.command.TableCommand;
import dev.ebla.cli.text.KeyText;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Names;
import dev.ebla.model.schema.SchemaChange;
import dev.ebla.model.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ebla create}. */
@Command(
    name = "create",
    description = "Create a table of raw cells or, with --key, of typed columns.",
    footer = {
      "  ebla create pages --family meta --family html:versions=3 --split m",
      "  ebla create visits --key site=string --key t=timestamp --column hits=bigint"
    })
public final class CreateCommand extends TableCommand {
  private static final String KEY = "NAME=TYPE";

  @Option(
      names = "--family",
      paramLabel = Definitions.FAMILY,
      description = "A column family, and the versions it keeps: " + Definitions.RULES)
  private List<String> families = new ArrayList<>();

  @Option(names = "--key", paramLabel = KEY, description = "The next part of a typed row key.")
  private List<String> key = new ArrayList<>();

  @Option(
      names = "--column",
      paramLabel = Definitions.COLUMN,
      description = "A typed column. Its family is d by default, which keeps one version.")
  private List<String> columns = new ArrayList<>();

  @Option(
      names = "--salt",
      paramLabel = "BUCKETS",
      description = "Spread typed keys over this many tablets by their hash.")
  private @Nullable Integer salt;

  @Mixin private final GroupOptions groups = new GroupOptions();

  @Option(names = "--split", paramLabel = "KEY", description = "A row key that starts a tablet.")
  private List<String> splits = new ArrayList<>();

  @Override
  protected void run() {
    Names.checkNewTable(tableName());
    SchemaChange change = SchemaChange.of(ungrouped());
    groups.applyTo(change);
    TableSchema schema = change.build();
    List<Bytes> starts = splits.stream().map(new KeyText(schema)::parseBound).toList();
    client().admin().createTable(tableName(), schema, starts);
  }

  private TableSchema ungrouped() {
    if (families.isEmpty() && key.isEmpty()) {
      throw new CommandException("give a --family, or a --key for a typed table");
    }
    TableSchema.Builder builder = TableSchema.builder();
    families.forEach(family -> Definitions.family(family, builder::family));
    for (String text : key) {
      Definitions.Pair part = Definitions.pair(text, '=', KEY);
      builder.key(part.left(), ColumnType.parse(part.right()));
    }
    columns.forEach(column -> builder.field(Definitions.column(column)));
    return (salt == null ? builder : builder.salt(salt)).build();
  }
}
