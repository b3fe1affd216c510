package dev.ebla.batch.changes;

import static java.util.Objects.requireNonNull;

import dev.ebla.batch.read.PieceReader;
import dev.ebla.batch.read.Split;
import dev.ebla.model.Row;
import dev.ebla.model.RowChange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.storage.merge.Source;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of a piece that may have changed, in both snapshots, and gives those that have.
 */
final class Comparison implements Source<RowChange> {
  private final PieceReader reader;
  private final int piece;
  private final Selection selection;
  private final Source<RowSet> candidates;
  private final Side older;
  private final Side newer;

  private final class Side {
    private final Split split;
    private Source<Row> rows = () -> null;
    @Nullable Row row;

    Side(Split split) {
      this.split = split;
    }

    void scan(RowSet some) throws IOException {
      TableSchema schema = split.table().schema();
      List<Selection.Choice> present =
          selection.columns().stream()
              .filter(
                  one -> schema.families().stream().anyMatch(f -> f.name().equals(one.family())))
              .toList();
      // A family that came or went between the snapshots is empty in the one that lacks it.
      if (selection.columns().isEmpty() || !present.isEmpty()) {
        rows =
            reader.rows(
                split,
                new Split.Piece(some, split.pieces().get(piece).stack()),
                new Selection(
                    present, selection.times(), selection.versions(), selection.filter()));
        take();
      }
    }

    @Nullable Row take() throws IOException {
      Row taken = row;
      row = rows.next();
      return taken;
    }
  }

  Comparison(PieceReader reader, ChangeSplit split, int piece, Selection selection)
      throws IOException {
    this.reader = reader;
    this.piece = piece;
    this.selection = selection;
    for (Selection.Choice choice : selection.columns()) {
      if (split.before().table().schema().families().stream()
          .noneMatch(f -> f.name().equals(choice.family()))) {
        split.after().table().schema().family(choice.family()); // refuses one that neither has
      }
    }
    candidates = reader.candidates(split.before(), split.after(), piece);
    older = new Side(split.before());
    newer = new Side(split.after());
  }

  @Override
  public @Nullable RowChange next() throws IOException {
    while (true) {
      if (older.row == null && newer.row == null) {
        RowSet rows = candidates.next();
        if (rows == null) {
          return null;
        }
        older.scan(rows);
        newer.scan(rows);
        continue;
      }
      int order = order(older.row, newer.row);
      Row was = order <= 0 ? older.take() : null;
      Row is = order >= 0 ? newer.take() : null;
      if (was == null || !was.equals(is)) {
        return new RowChange(requireNonNull(was == null ? is : was).key(), was, is);
      }
    }
  }

  private static int order(@Nullable Row a, @Nullable Row b) {
    return a == null ? 1 : b == null ? -1 : a.key().compareTo(b.key());
  }
}
