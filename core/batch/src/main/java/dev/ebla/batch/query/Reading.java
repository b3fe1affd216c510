package dev.ebla.batch.query;

import dev.ebla.batch.read.CellReader;
import dev.ebla.batch.read.PieceReader;
import dev.ebla.batch.read.Split;
import dev.ebla.batch.read.SplitReader;
import dev.ebla.model.Cell;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.Field;
import dev.ebla.storage.merge.Source;
import dev.ebla.storage.sstable.SSTableStore;
import dev.ebla.storage.vector.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;

/** A task's open scan, before its {@link Query} has seen the rows. */
public record Reading(Source<Batch> batches, Closeable reader, Supplier<Blocks> blocks)
    implements Closeable {
  /** How many blocks in the scan's key ranges it reads, and how many their bounds rule out. */
  public record Blocks(long read, long skipped) {
    public static final Blocks UNKNOWN = new Blocks(0, 0);
  }

  public static Reading of(Source<Batch> batches, Closeable reader) {
    return new Reading(batches, reader, () -> Blocks.UNKNOWN);
  }

  /**
   * A typed table's fields, leaving out only rows that fail the condition, and not all of those.
   */
  public static Reading ofFields(
      Split split, Configuration conf, List<Field> fields, Condition condition) throws IOException {
    BlockSkipping skipping = new BlockSkipping(fields, condition);
    SplitReader<Batch> reader =
        new SplitReader<>(
            split,
            PieceReader.of(conf, split),
            (pieces, index) -> {
              Split.Piece piece = split.pieces().get(index);
              SSTableStore store = pieces.store().orElse(null);
              if (store != null && piece.fetched().isEmpty()) {
                piece =
                    new Split.Piece(
                        skipping.narrow(split.view(piece, store), piece.rows()), piece.stack());
              }
              return pieces.fields(split, piece, fields);
            });
    return new Reading(reader::next, reader, skipping::blocks);
  }

  /** Some of the {@link CellColumns}, likewise. A row of any width takes little memory. */
  public static Reading ofCells(
      Split split, Configuration conf, List<Field> fields, Condition condition) throws IOException {
    Selection selection = CellColumns.selectionOf(split.table().schema(), condition);
    if (selection.columns().isEmpty()) {
      return of(() -> null, () -> {});
    }
    CellReader reader = CellReader.open(split, conf, selection);
    RowBatcher batcher = new RowBatcher(fields);
    Source<Batch> batches =
        () -> {
          while (!batcher.isFull()) {
            Cell cell = reader.nextCell();
            if (cell != null) {
              batcher.add(field -> CellColumns.valueOf(field, reader.row(), cell));
            } else if (!reader.nextRow()) {
              break;
            }
          }
          return batcher.take();
        };
    return of(batches, reader);
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
