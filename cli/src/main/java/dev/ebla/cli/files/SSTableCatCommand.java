package dev.ebla.cli.files;

import dev.ebla.cli.command.EblaCommand;
import dev.ebla.cli.command.FormatOption;
import dev.ebla.cli.output.RowPrinter;
import dev.ebla.cli.text.ColumnText;
import dev.ebla.cli.text.KeyText;
import dev.ebla.model.Cell;
import dev.ebla.model.schema.Family;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.sstable.SSTableInspector;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "cat",
    description = {
      "Print an SSTable's cells and tombstones.",
      "A cell with no timestamp takes that of its load's commit."
    },
    footer = "  ebla sstable cat FILE.sst --limit 20")
public final class SSTableCatCommand extends EblaCommand {
  @Parameters(paramLabel = "FILE", description = "A local path, or a URI.")
  private String path = "";

  @Option(names = "--limit", paramLabel = "N", description = "The most entries to print.")
  private long limit = Long.MAX_VALUE;

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description =
          "Take names and types from this table. Default: families by id, values as stored.")
  private @Nullable String table;

  @Mixin private FormatOption format = new FormatOption();

  @Override
  protected void run() throws IOException {
    List<String> names =
        List.of("row", "family", "qualifier", "kind", "timestamp", "until", "value");
    try (SSTableInspector file = SSTableCommand.open(path, console());
        RowPrinter out = format.open(console(), names)) {
      TableSchema schema =
          table == null ? file.storedSchema() : client().admin().describeTable(table).schema();
      KeyText keys = new KeyText(schema);
      ColumnText columns = new ColumnText(schema);
      AtomicLong left = new AtomicLong(limit);
      file.forEach((row, entry) -> {
        if (left.getAndDecrement() <= 0) {
          return false;
        }
        Family family = schema.familyById(entry.family());
        boolean wholeRow = entry.family() == Entry.ROW_FAMILY;
        Object value = entry.isPut() && !wholeRow ? entry.value() : null;
        if (value != null && family != null) {
          value =
              columns.showValue(
                  new Cell(family.name(), entry.qualifier(), entry.timestamp(), entry.value()));
        }
        boolean timed =
            entry.kind() != Entry.Kind.DELETE_FAMILY && entry.timestamp() != Entry.UNSTAMPED;
        out.printRow(
            keys.showRow(row),
            wholeRow ? null : family == null ? String.valueOf(entry.family()) : family.name(),
            wholeRow || entry.kind() == Entry.Kind.DELETE_FAMILY ? null : entry.qualifier(),
            kindOf(entry),
            timed && !entry.deletesColumn() ? entry.timestamp() : null,
            entry.kind() == Entry.Kind.DELETE_CELLS && !entry.deletesColumn()
                ? entry.until()
                : null,
            value);
        return true;
      });
    }
  }

  private static String kindOf(Entry entry) {
    return switch (entry.kind()) {
      case PUT -> entry.family() == Entry.ROW_FAMILY ? "row marker" : "put";
      case DELETE_CELLS -> entry.deletesColumn() ? "delete column" : "delete cells";
      case DELETE_FAMILY -> entry.deletesRow() ? "delete row" : "delete family";
    };
  }
}
