package dev.ebla.bulkload.stage;

import dev.ebla.batch.load.LoadPlan;
import dev.ebla.batch.load.MutationWriter;
import dev.ebla.bulkload.input.CellRecords;
import dev.ebla.bulkload.input.Records;
import dev.ebla.model.Limits;
import dev.ebla.model.Mutation;
import dev.ebla.model.RowMutation;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.storage.vector.Strings;
import dev.ebla.storage.vector.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Stages one share of raw cells. An export's files are sorted and do not overlap, so they need no
 * exchange; if they do overlap, the later share's slices lie on top.
 */
public record CellTask(byte[] encodedPlan, Reading reading, Share share) implements Task<Outcome> {
  @Override
  public Outcome run(Workplace place) throws IOException {
    LoadPlan plan = LoadPlan.decode(encodedPlan);
    TableSchema schema = plan.table().schema();
    long cells = 0;
    try (ShareReader reader =
            new ShareReader(
                share, reading, place, (columns, records) -> check(schema, columns, records));
        MutationWriter writer = place.mutationWriter(plan)) {
      for (ShareReader.Rows rows = reader.next(); rows != null; rows = reader.next()) {
        write(rows, writer);
        cells += rows.count();
      }
      return Outcome.sum(List.of(Outcome.staged(writer.finish(), cells), reader.finish()));
    }
  }

  private static void write(ShareReader.Rows cells, MutationWriter writer) throws IOException {
    Values keys = cells.columns().get(CellRecords.ROW);
    Strings strings = keys.strings();
    for (int next = 0; next < cells.count(); ) {
      int first = next;
      List<Mutation> sets = new ArrayList<>();
      do {
        if (!cells.columns().get(CellRecords.FAMILY).isNull(next)) {
          sets.add(cellAt(cells.columns(), next));
        }
        next++;
      } while (next < cells.count()
          && strings.compare(keys.stringIndex(first), strings, keys.stringIndex(next)) == 0);
      writer.add(new RowMutation(keys.bytes(first), sets, sets.isEmpty()));
    }
  }

  private static Mutation.SetCell cellAt(List<Values> columns, int record) {
    if (columns.stream().anyMatch(column -> column.isNull(record))) {
      throw new IllegalArgumentException("a cell needs a qualifier, a timestamp and a value");
    }
    long timestamp = columns.get(CellRecords.TIMESTAMP).numbers()[record];
    if (timestamp < 0) {
      throw new IllegalArgumentException("its timestamp is negative");
    }
    return new Mutation.SetCell(
        columns.get(CellRecords.FAMILY).bytes(record).toUtf8(),
        columns.get(CellRecords.QUALIFIER).bytes(record),
        timestamp,
        columns.get(CellRecords.VALUE).bytes(record));
  }

  private void check(TableSchema schema, List<Values> columns, Records records) {
    Values keys = columns.get(CellRecords.ROW);
    TypedSchema typed = schema.typed();
    Prefix prefix = reading.prefix();
    for (int record = 0; record < records.count(); record++) {
      if (keys.isNull(record)) {
        continue;
      }
      try {
        Limits.checkRowKey(keys.strings().length(keys.stringIndex(record)));
        if (typed != null) {
          typed.splitKey(keys.bytes(record));
        }
        if (typed == null || !columns.get(CellRecords.FAMILY).isNull(record)) {
          Mutation.SetCell cell = cellAt(columns, record);
          schema.family(cell.family());
          if (typed != null) {
            typed.checkCell(cell.family(), cell.qualifier(), cell.value());
          }
        }
        if (prefix != null && !prefix.allowsKey(keys, record)) {
          records.reject(record, prefix.refusal());
        }
      } catch (IllegalArgumentException e) {
        records.reject(record, String.valueOf(e.getMessage()));
      }
    }
  }
}
