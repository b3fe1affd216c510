package dev.ebla.batch.read;

import dev.ebla.client.EblaClient;
import dev.ebla.model.Row;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.Field;
import dev.ebla.storage.merge.Source;
import dev.ebla.storage.sstable.SSTableStore;
import dev.ebla.storage.vector.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** Opens scans of splits' pieces: on the files, or on a tablet server if {@link Served} says so. */
public sealed interface PieceReader extends Closeable permits FilePieces, ServedPieces {
  /** The splits must be of one cluster. */
  static PieceReader of(Configuration conf, Split... splits) throws IOException {
    for (Split split : splits) {
      if (Served.isNeeded(split, conf)) {
        return new ServedPieces(EblaClient.connect(split.lease().cluster()));
      }
    }
    return new FilePieces(splits[0].root(), conf);
  }

  /** Rows, of which a wide one comes as several with the same key. */
  Source<Row> parts(Split split, Split.Piece piece, Selection selection) throws IOException;

  Source<Row> rows(Split split, Split.Piece piece, Selection selection) throws IOException;

  Source<Batch> fields(Split split, Split.Piece piece, List<Field> fields) throws IOException;

  /** The rows in which a piece may differ between two snapshots, in key order. */
  Source<RowSet> candidates(Split before, Split after, int piece) throws IOException;

  /** For reading the files' indexes; empty on the served path. */
  Optional<SSTableStore> store();

  /** Ends the scans that have been opened. More may follow. */
  void endScans();

  @Override
  void close();
}
