package dev.ebla.batch.read;

import dev.ebla.model.Row;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.Field;
import dev.ebla.storage.FileSystems;
import dev.ebla.storage.merge.ChangeCandidates;
import dev.ebla.storage.merge.RowCursor;
import dev.ebla.storage.merge.RowParts;
import dev.ebla.storage.merge.Source;
import dev.ebla.storage.sstable.SSTableStore;
import dev.ebla.storage.vector.Batch;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Reads SSTables straight from the file system, at no cost to the servers. */
final class FilePieces implements PieceReader {
  /** Enough for neighbouring ranges, and for two snapshots, to share a block. */
  private static final long CACHE_BYTES = 16 << 20;

  private final SSTableStore store;

  FilePieces(URI root, Configuration conf) throws IOException {
    store = new SSTableStore(FileSystems.shared(root, conf), new Path(root), CACHE_BYTES);
  }

  @Override
  public Source<Row> parts(Split split, Split.Piece piece, Selection selection) throws IOException {
    return new RowParts(split.view(piece, store).scan(piece.rows(), selection));
  }

  @Override
  public Source<Row> rows(Split split, Split.Piece piece, Selection selection) throws IOException {
    RowCursor cursor = split.view(piece, store).scan(piece.rows(), selection);
    return () -> cursor.nextRow() ? cursor.readRow() : null;
  }

  @Override
  public Source<Batch> fields(Split split, Split.Piece piece, List<Field> fields) {
    return split.view(piece, store).scanFields(piece.rows(), fields)::next;
  }

  @Override
  public Source<RowSet> candidates(Split before, Split after, int piece) throws IOException {
    Split.Piece later = after.pieces().get(piece);
    return new ChangeCandidates(
        before.view(before.pieces().get(piece), store), after.view(later, store), later.rows());
  }

  @Override
  public Optional<SSTableStore> store() {
    return Optional.of(store);
  }

  @Override
  public void endScans() {
    store.close();
  }

  @Override
  public void close() {
    store.close();
  }
}
