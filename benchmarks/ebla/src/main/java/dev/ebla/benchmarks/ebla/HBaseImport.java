package dev.ebla.benchmarks.ebla;

import dev.ebla.benchmarks.input.VersionedCells;
import dev.ebla.benchmarks.input.VersionedCells.Cell;
import dev.ebla.benchmarks.trial.Measurement.Unit;
import dev.ebla.benchmarks.trial.Timer;
import dev.ebla.benchmarks.trial.Trial;
import dev.ebla.bulkload.FileLoad;
import dev.ebla.bulkload.Input;
import dev.ebla.client.EblaClient;
import dev.ebla.client.RowScanner;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;

/** Loads what HBase has exported, and compares every cell with what was put into HBase. */
final class HBaseImport {
  private static final String TABLE = "imported";

  private HBaseImport() {}

  static void run(Trial trial, EblaClient client) throws IOException {
    Timer timer = Timer.start();
    FileLoad.of(TABLE, Input.of(trial.hdfs() + VersionedCells.EXPORT), new Configuration())
        .create()
        .run(client);
    double seconds = timer.seconds();

    int rows = trial.effort().rowsOr(VersionedCells.USUAL_ROWS);
    int seen = 0;
    long cells = 0;
    try (RowScanner scan = client.table(TABLE).scan(RowSet.ALL, Selection.ALL_VERSIONS)) {
      for (Row row : scan) {
        List<Cell> expected = VersionedCells.row(seen++, rows);
        if (!cells(row).equals(expected)) {
          throw new IllegalStateException("expected " + expected + " but got " + cells(row));
        }
        cells += expected.size();
      }
    }
    if (seen != rows) {
      throw new IllegalStateException("expected " + rows + " rows but got " + seen);
    }
    String section = String.format(Locale.ROOT, "an export from HBase, %,d cells", cells);
    trial.report(section, "", "Load", Unit.SECONDS, List.of(seconds));
  }

  private static List<Cell> cells(Row row) {
    return row.cells().stream()
        .map(cell ->
            new Cell(
                hex(row.key()),
                cell.family(),
                hex(cell.qualifier()),
                cell.timestamp() % 1000 == 0 ? cell.timestamp() / 1000 : -1,
                hex(cell.value())))
        .toList();
  }

  private static String hex(Bytes bytes) {
    return HexFormat.of().formatHex(bytes.sharedArray());
  }
}
