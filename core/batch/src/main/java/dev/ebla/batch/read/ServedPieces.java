package dev.ebla.batch.read;

import dev.ebla.client.EblaClient;
import dev.ebla.client.jobs.SnapshotStream;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.schema.Field;
import dev.ebla.protocol.RowUnpacker;
import dev.ebla.storage.merge.Source;
import dev.ebla.storage.sstable.SSTableStore;
import dev.ebla.storage.vector.Batch;
import dev.ebla.storage.vector.BatchCodec;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;

/** Has tablet servers read the files. */
final class ServedPieces implements PieceReader {
  private final EblaClient client;
  private final Set<SnapshotStream> open = new HashSet<>();

  ServedPieces(EblaClient client) {
    this.client = client;
  }

  @Override
  public Source<Row> parts(Split split, Split.Piece piece, Selection selection) {
    Source<Bytes> chunks = keep(target(split, piece).cells(selection));
    Queue<Row> unpacked = new ArrayDeque<>();
    return () -> {
      Bytes chunk = unpacked.isEmpty() ? chunks.next() : null;
      if (chunk != null) {
        unpacked.addAll(new RowUnpacker().add(new ByteReader(chunk.sharedArray())).finish());
      }
      return unpacked.poll();
    };
  }

  @Override
  public Source<Row> rows(Split split, Split.Piece piece, Selection selection) {
    return new JoinedRows(parts(split, piece, selection), Integer.MAX_VALUE);
  }

  @Override
  public Source<Batch> fields(Split split, Split.Piece piece, List<Field> fields) {
    return keep(target(split, piece).fields(fields.stream().map(Field::name).toList()))
        .map(BatchCodec::decode);
  }

  @Override
  public Source<RowSet> candidates(Split before, Split after, int piece) {
    return keep(target(after, after.pieces().get(piece)).changedSince(before.lease().id()))
        .map(chunk -> new ByteReader(chunk.sharedArray()).readRows());
  }

  @Override
  public Optional<SSTableStore> store() {
    return Optional.empty();
  }

  @Override
  public void endScans() {
    open.forEach(SnapshotStream::close);
    open.clear();
  }

  @Override
  public void close() {
    endScans();
    client.close();
  }

  private SnapshotStream.Target target(Split split, Split.Piece piece) {
    return new SnapshotStream.Target(client, split.lease().id(), piece.rows(), split.host());
  }

  private Source<Bytes> keep(SnapshotStream stream) {
    open.add(stream);
    return () -> {
      Bytes chunk = stream.next();
      if (chunk == null) {
        open.remove(stream);
      }
      return chunk;
    };
  }
}
