package dev.ebla.spark.read;

import dev.ebla.batch.query.CellColumns;
import dev.ebla.batch.query.Condition;
import dev.ebla.batch.query.KeyRanges;
import dev.ebla.batch.query.Query;
import dev.ebla.batch.query.Reading;
import dev.ebla.batch.query.ScanSize;
import dev.ebla.batch.read.Split;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.Field;
import dev.ebla.spark.cluster.Hold;
import dev.ebla.spark.cluster.Version;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;

/** Any table as {@link CellColumns}. */
public record CellsView(Version version) implements View {
  @Override
  public List<Field> fields() {
    return CellColumns.ALL;
  }

  @Override
  public List<Field> order() {
    return List.of(CellColumns.ROW);
  }

  @Override
  public KeyRanges ranges(Condition condition) {
    return KeyRanges.ofRaw(CellColumns.ROW, condition);
  }

  @Override
  public Plan plan(RowSet rows, Query query) {
    Supplier<Hold> claim = version.claim(rows, Selection.ALL_VERSIONS);
    return (some, hint) -> {
      version.checkUnchanged(claim.get().snapshot().table(), List.of());
      return claim.get().splits(some, version.spark()).stream()
          .map(split -> new CellsPart(split.encode(), split.host()))
          .toList();
    };
  }

  /** A file does not count its cells, each of which repeats its row's key here. */
  @Override
  public Optional<ScanSize> size(RowSet rows, List<Field> wanted) {
    return Optional.empty();
  }

  private record CellsPart(byte[] split, String host) implements Part {
    @Override
    public Reading open(Configuration conf, Query query) throws IOException {
      return Reading.ofCells(Split.decode(split), conf, query.input(), query.filter());
    }
  }
}
