package dev.ebla.cli.tables;

import dev.ebla.cli.command.TableCommand;
import dev.ebla.cli.text.Escapes;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.Names;
import dev.ebla.model.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ebla create}. */
@Command(
    name = "create",
    description = {
      "Create a table of raw cells.",
      "For typed columns, use CREATE TABLE in 'ebla sql'."
    },
    footer = "  ebla create pages --family meta --family html:versions=3 --split m")
public final class CreateCommand extends TableCommand {
  @Option(
      names = "--family",
      required = true,
      paramLabel = "NAME[:RULE]",
      description =
          "A column family, and the versions it keeps: all (the default), versions=3, age=30d,"
              + " or rules joined by 'or' and 'and'.")
  private List<String> families = new ArrayList<>();

  @Option(names = "--split", paramLabel = "KEY", description = "A row key that starts a tablet.")
  private List<String> splits = new ArrayList<>();

  @Override
  protected void run() {
    Names.check("table", tableName());
    TableSchema.Builder builder = TableSchema.builder();
    for (String family : families) {
      String[] nameAndRule = family.split(":", 2);
      builder.family(
          nameAndRule[0], nameAndRule.length == 1 ? GcRule.KEEP_ALL : GcRule.parse(nameAndRule[1]));
    }
    TableSchema schema = builder.build();
    client().admin().createTable(tableName(), schema, splits.stream().map(Escapes::parse).toList());
  }
}
