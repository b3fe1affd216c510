package dev.ebla.server.serving;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.Field;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.RequestCodec;
import dev.ebla.protocol.RowPacker;
import dev.ebla.protocol.wire.ReadSnapshotRequest;
import dev.ebla.protocol.wire.SnapshotChunk;
import dev.ebla.protocol.wire.SnapshotDataGrpc;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.server.coordination.Leases;
import dev.ebla.server.node.Folders;
import dev.ebla.server.node.Node;
import dev.ebla.server.node.Rpc;
import dev.ebla.storage.manifest.Manifest;
import dev.ebla.storage.merge.ChangeCandidates;
import dev.ebla.storage.merge.RowParts;
import dev.ebla.storage.merge.Source;
import dev.ebla.storage.merge.TabletView;
import dev.ebla.storage.sstable.SSTableStore;
import dev.ebla.storage.vector.Batch;
import dev.ebla.storage.vector.BatchCodec;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads snapshots for tasks that may not read the files. It works from the files alone, which the
 * job's lease holds, so it does not matter where the tablets are, or whether the table still
 * exists.
 */
final class SnapshotService extends SnapshotDataGrpc.SnapshotDataImplBase {
  private static final int MOST_CALLS = 64;
  private static final int CHUNK_BYTES = 256 << 10;
  private static final long CACHE_BYTES = 2 << 20;
  private static final int MANIFESTS_KEPT = 16;

  private final Node node;
  private final Leases leases;
  private final Semaphore calls = new Semaphore(MOST_CALLS);
  private final Cache<LeaseId, Manifest> manifests =
      Caffeine.newBuilder().maximumSize(MANIFESTS_KEPT).build();

  SnapshotService(Node node) {
    this.node = node;
    this.leases = new Leases(node.zk(), node.clock()::now);
  }

  @Override
  public void read(ReadSnapshotRequest request, StreamObserver<SnapshotChunk> observer) {
    ServerCallStreamObserver<SnapshotChunk> task =
        (ServerCallStreamObserver<SnapshotChunk>) observer;
    Semaphore ready = new Semaphore(0);
    task.setOnReadyHandler(ready::release);
    Rpc.stream(
        node.threads(),
        task,
        () -> {
          if (!calls.tryAcquire()) {
            throw new EblaException(
                Code.BUSY, node.address() + " is reading for " + MOST_CALLS + " tasks already");
          }
          try (SSTableStore store =
              new SSTableStore(node.folders().fs(), node.folders().root(), CACHE_BYTES)) {
            Source<Bytes> chunks = open(request, store);
            for (Bytes chunk = chunks.next();
                chunk != null && !task.isCancelled();
                chunk = chunks.next()) {
              task.onNext(SnapshotChunk.newBuilder().setData(Packing.wrap(chunk)).build());
              while (!task.isReady() && !task.isCancelled()) {
                if (ready.tryAcquire(1, TimeUnit.SECONDS)) {
                  ready.drainPermits();
                }
              }
            }
          } finally {
            calls.release();
          }
        });
  }

  private Source<Bytes> open(ReadSnapshotRequest request, SSTableStore store) throws IOException {
    RowSet rows = Packing.rows(request.getRows());
    TabletView view = view(request.getId(), rows, store);
    return switch (request.getWantedCase()) {
      case SELECTION -> {
        Selection selection = RequestCodec.readSelection(Packing.reader(request.getSelection()));
        RowParts parts = new RowParts(view.scan(rows, selection));
        yield () -> pack(parts);
      }
      case FIELDS -> {
        List<Field> fields =
            request.getFields().getNamesList().stream()
                .map(view.schema().requireTyped()::field)
                .toList();
        Source<Batch> batches = view.scanFields(rows, fields)::next;
        yield batches.map(BatchCodec::encode);
      }
      case CHANGED_SINCE ->
          new ChangeCandidates(view(request.getChangedSince(), rows, store), view, rows)
              .map(some -> new ByteWriter().writeRows(some).toBytes());
      case WANTED_NOT_SET -> throw new IllegalArgumentException("a read must say what it wants");
    };
  }

  private TabletView view(String id, RowSet rows, SSTableStore store) throws IOException {
    Manifest manifest = manifest(LeaseId.parse(id));
    if (rows.isEmpty() || !manifest.tiles(rows)) {
      throw new IllegalArgumentException("snapshot " + id + " was not opened for these rows");
    }
    return new TabletView(
        manifest.table().schema(),
        List.of(),
        manifest.stackOf(rows.span()),
        store,
        manifest.nowMicros());
  }

  private Manifest manifest(LeaseId id) throws IOException {
    if (id.kind() != LeaseId.Kind.SNAPSHOT) {
      throw new IllegalArgumentException(id + " is not a job's snapshot");
    }
    node.zk().catchUp();
    Bytes inline = leases.manifestOf(id).orElseThrow(() -> Leases.gone(id));
    Manifest manifest = manifests.getIfPresent(id);
    if (manifest == null) {
      manifest =
          Manifest.read(inline, node.folders().fs(), node.folders().path(Folders.manifest(id)));
      manifests.put(id, manifest);
    }
    return manifest;
  }

  private static @Nullable Bytes pack(RowParts parts) throws IOException {
    RowPacker packer = new RowPacker();
    for (Row part = parts.next();
        part != null;
        part = packer.size() < CHUNK_BYTES ? parts.next() : null) {
      packer.startRow(part.key());
      part.cells().forEach(packer::add);
    }
    return packer.size() == 0 ? null : packer.take().toBytes();
  }
}
