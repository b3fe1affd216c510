package dev.ebla.client.jobs;

import com.google.common.net.HostAndPort;
import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException;
import dev.ebla.client.internal.Connection;
import dev.ebla.client.internal.Failures;
import dev.ebla.client.internal.Retry;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.RequestCodec;
import dev.ebla.protocol.wire.FieldNames;
import dev.ebla.protocol.wire.ReadSnapshotRequest;
import dev.ebla.protocol.wire.SnapshotChunk;
import dev.ebla.protocol.wire.SnapshotDataGrpc;
import io.grpc.Context;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Part of a job's snapshot, from a tablet server, in the chunks that snapshot.proto describes. If
 * the call breaks, any server is asked again, and must send the same chunks so far.
 */
public final class SnapshotStream implements AutoCloseable {
  /** Servers turn tasks away while they read for many others. */
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final Connection connection;
  private final ReadSnapshotRequest request;
  private final CRC32C given = new CRC32C();
  private long chunksGiven;
  private String preferredHost;
  private Context.CancellableContext call = Context.ROOT.withCancellation();
  private @Nullable Iterator<SnapshotChunk> chunks;

  /**
   * Which rows to read.
   *
   * @param host whose server is asked first
   */
  public record Target(EblaClient client, String snapshotId, RowSet rows, String host) {
    public SnapshotStream cells(Selection selection) {
      return open(
          ReadSnapshotRequest.newBuilder()
              .setSelection(Packing.pack(out -> RequestCodec.writeSelection(out, selection))));
    }

    public SnapshotStream fields(List<String> names) {
      return open(
          ReadSnapshotRequest.newBuilder().setFields(FieldNames.newBuilder().addAllNames(names)));
    }

    public SnapshotStream changedSince(String otherId) {
      return open(ReadSnapshotRequest.newBuilder().setChangedSince(otherId));
    }

    private SnapshotStream open(ReadSnapshotRequest.Builder request) {
      return new SnapshotStream(
          client.connection(),
          request.setId(snapshotId).setRows(Packing.packRows(rows)).build(),
          host);
    }
  }

  private SnapshotStream(Connection connection, ReadSnapshotRequest request, String host) {
    this.connection = connection;
    this.request = request;
    this.preferredHost = host;
  }

  /** Null after the last. */
  public @Nullable Bytes next() {
    return new Retry(PATIENCE).run(this::tryNext).orElse(null);
  }

  @Override
  public void close() {
    call.close();
  }

  private Optional<Bytes> tryNext() {
    Iterator<SnapshotChunk> working = chunks;
    chunks = null;
    if (working == null) {
      working = start();
    }
    Optional<Bytes> next = take(working, given);
    chunksGiven += next.isPresent() ? 1 : 0;
    chunks = working;
    return next;
  }

  private Iterator<SnapshotChunk> start() {
    close();
    call = Context.ROOT.withCancellation();
    Iterator<SnapshotChunk> fresh;
    String server = chooseServer();
    Context outer = call.attach();
    try {
      fresh = SnapshotDataGrpc.newBlockingStub(connection.channel(server)).read(request);
    } finally {
      call.detach(outer);
    }
    CRC32C repeated = new CRC32C();
    for (long i = 0; i < chunksGiven; i++) {
      take(fresh, repeated);
    }
    if (repeated.getValue() != given.getValue()) {
      throw new EblaException(
          EblaException.Code.INTERNAL,
          "the servers do not read a snapshot alike; run the task again");
    }
    return fresh;
  }

  private String chooseServer() {
    List<String> all = connection.directory().locate().getServersList();
    List<String> near =
        all.stream()
            .filter(one -> HostAndPort.fromString(one).getHost().equals(preferredHost))
            .toList();
    preferredHost = "";
    List<String> able = near.isEmpty() ? all : near;
    if (able.isEmpty()) {
      throw Failures.unavailable("no tablet server is running");
    }
    return able.get(ThreadLocalRandom.current().nextInt(able.size()));
  }

  private static Optional<Bytes> take(Iterator<SnapshotChunk> from, CRC32C checksum) {
    if (!from.hasNext()) {
      return Optional.empty();
    }
    Bytes data = Packing.bytes(from.next().getData());
    checksum.update(data.sharedArray());
    return Optional.of(data);
  }
}
