package dev.ebla.cli.snapshots;

import dev.ebla.batch.changes.ChangeReader;
import dev.ebla.batch.changes.ChangeSplit;
import dev.ebla.batch.read.Snapshot;
import dev.ebla.cli.command.CommandException;
import dev.ebla.cli.command.FormatOption;
import dev.ebla.cli.command.TableCommand;
import dev.ebla.cli.output.RowPrinter;
import dev.ebla.cli.tables.RangeOptions;
import dev.ebla.cli.text.ColumnText;
import dev.ebla.cli.text.KeyText;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.RowChange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ebla changes}. */
@Command(
    name = "changes",
    description = {
      "Print the rows that differ between two snapshots, in key order.",
      "An inserted or updated row has a line for each of its cells, and a deleted row has one."
    },
    footer = "  ebla changes pages --from monday --format json")
public final class ChangesCommand extends TableCommand {
  private static final List<String> COLUMNS =
      List.of("change", "row", "family", "qualifier", "timestamp", "value");

  @Option(names = "--from", required = true, paramLabel = "SNAPSHOT", description = "The earlier.")
  private String from = "";

  @Option(
      names = "--to",
      paramLabel = "SNAPSHOT",
      description = "The later. Default: the table now.")
  private @Nullable String to;

  @Mixin private final RangeOptions range = new RangeOptions();
  @Mixin private final FormatOption format = new FormatOption();

  @Override
  protected void run() throws IOException {
    Configuration conf = new Configuration();
    Snapshot before = held(Snapshot.openNamed(client(), from, conf));
    Snapshot after =
        held(
            to == null
                ? Snapshot.open(client(), tableName(), RowSet.ALL, conf)
                : Snapshot.openNamed(client(), to, conf));
    TableSchema schema = after.table().schema();
    KeyText oldKeys = new KeyText(before.table().schema());
    KeyText keys = new KeyText(schema);
    ColumnText columns = new ColumnText(schema);
    List<ChangeSplit> splits =
        ChangeSplit.plan(before, after, range.rows(schema), 1, Long.MAX_VALUE);
    try (RowPrinter printer = format.open(console(), COLUMNS)) {
      for (ChangeSplit split : splits) {
        try (ChangeReader reader = new ChangeReader(split, conf, Selection.ALL_VERSIONS)) {
          for (RowChange change = reader.next(); change != null; change = reader.next()) {
            print(printer, change, change.after() == null ? oldKeys : keys, columns);
          }
        }
      }
    }
  }

  private Snapshot held(Snapshot snapshot) {
    atEnd(snapshot::release);
    TableDescriptor its = snapshot.table();
    if (!its.name().equals(tableName())
        && client().admin().findTable(tableName()).filter(now -> now.id() == its.id()).isEmpty()) {
      throw new CommandException(
          "a snapshot is of table '"
              + its.name()
              + "', not '"
              + tableName()
              + "'; see 'ebla snapshot list'");
    }
    return snapshot;
  }

  private static void print(RowPrinter printer, RowChange change, KeyText keys, ColumnText columns)
      throws IOException {
    Row row = change.after();
    String kind = row == null ? "delete" : change.before() == null ? "insert" : "update";
    Object key = keys.showRow(change.key());
    List<Cell> cells = row == null ? List.of() : row.cells();
    if (cells.isEmpty()) {
      printer.printRow(kind, key, null, null, null, null);
    }
    for (Cell cell : cells) {
      printer.printRow(
          kind, key, cell.family(), cell.qualifier(), cell.timestamp(), columns.showValue(cell));
    }
  }
}
