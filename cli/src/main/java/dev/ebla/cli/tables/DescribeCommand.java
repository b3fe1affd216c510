package dev.ebla.cli.tables;

import com.google.common.base.Joiner;
import dev.ebla.cli.command.FormatOption;
import dev.ebla.cli.command.TableCommand;
import dev.ebla.cli.output.RowPrinter;
import dev.ebla.cli.text.Escapes;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Family;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ebla describe}. */
@Command(
    name = "describe",
    description = "Print a table's key, columns, families and locality groups.",
    footer = "  ebla describe pages")
public final class DescribeCommand extends TableCommand {
  @Mixin private final FormatOption format = new FormatOption();

  @Override
  protected void run() throws IOException {
    TableSchema schema = client().admin().describeTable(tableName()).schema();
    try (RowPrinter printer = format.open(console(), List.of("kind", "name", "definition", "in"))) {
      TypedSchema typed = schema.typed();
      if (typed != null) {
        for (Field.KeyPart part : typed.key()) {
          printer.printRow("key", part.name(), nameOf(part.type()), "");
        }
        for (Field.Column column : typed.columns()) {
          String place = column.family() + ":" + Escapes.format(column.qualifier());
          printer.printRow("column", column.name(), nameOf(column.type()), place);
        }
        for (Field.FamilyMap map : typed.maps()) {
          printer.printRow("column", map.name(), nameOf(map.type()), map.family());
        }
        if (typed.salt().isPresent()) {
          printer.printRow("salt", "", typed.salt().buckets() + " buckets", "");
        }
      }
      for (LocalityGroup group : schema.groups()) {
        for (Family family : schema.families()) {
          if (family.groupId() == group.id()) {
            printer.printRow("family", family.name(), family.rule(), group.name());
          }
        }
        printer.printRow("group", group.name(), describe(group.options()), "");
      }
    }
  }

  private static String describe(StorageOptions options) {
    return Joiner.on(',').withKeyValueSeparator('=').join(options.settings());
  }

  /** The fields of a struct keep their case. */
  private static String nameOf(ColumnType type) {
    return type.isNested() ? type.toString() : type.toString().toLowerCase(Locale.ROOT);
  }
}
