package dev.ebla.batch.query;

import dev.ebla.batch.read.Served;
import dev.ebla.batch.read.Snapshot;
import dev.ebla.batch.read.Split;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.storage.FileSystems;
import dev.ebla.storage.sstable.BlockSummary;
import dev.ebla.storage.sstable.SSTableStore;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * About how much a scan returns.
 *
 * @param rows counted once for each layer that holds them; absent if there are too many files
 * @param storedBytes of the wanted columns if the rows are counted, and otherwise of all
 */
public record ScanSize(OptionalLong rows, long storedBytes) {
  /** More would take long to open, and hold too much for the exact size to matter. */
  private static final int MAX_FILES = 32;

  /** Reads the indexes of a typed table's files, if they are few and may be read. */
  public static ScanSize of(
      Snapshot snapshot, RowSet wanted, List<Field> fields, Configuration conf) throws IOException {
    List<Split> splits = snapshot.splits(wanted, 1, Long.MAX_VALUE);
    List<Split.Piece> pieces = splits.stream().flatMap(split -> split.pieces().stream()).toList();
    if (pieces.isEmpty()) {
      return new ScanSize(OptionalLong.of(0), 0);
    }
    if (pieces.stream().mapToInt(piece -> piece.stack().slices().size()).sum() > MAX_FILES
        || Served.isNeeded(splits.get(0), conf)) {
      return new ScanSize(OptionalLong.empty(), splits.stream().mapToLong(Split::bytes).sum());
    }
    URI root = snapshot.root();
    TableSchema schema = snapshot.table().schema();
    List<Integer> groups = BlockSkipping.groupsOf(schema, fields);
    long rows = 0;
    long bytes = 0;
    try (SSTableStore store = new SSTableStore(FileSystems.shared(root, conf), new Path(root), 0)) {
      for (Split.Piece piece : pieces) {
        for (int group : groups) {
          for (BlockSummary block :
              BlockSkipping.blocksOf(store, piece.stack().ofGroup(group), piece.rows())) {
            rows += group == groups.get(0) ? block.rows() : 0;
            bytes += fields.stream().mapToLong(field -> bytesOf(block, schema, field)).sum();
          }
        }
      }
    }
    return new ScanSize(OptionalLong.of(rows), bytes);
  }

  private static long bytesOf(BlockSummary block, TableSchema schema, Field field) {
    return field instanceof Field.Stored stored
        ? block.bytesOf(
            schema.family(stored.family()).id(),
            field instanceof Field.Column column ? column.qualifier() : null)
        : 0;
  }
}
