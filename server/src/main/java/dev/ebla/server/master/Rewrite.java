package dev.ebla.server.master;

import dev.ebla.client.EblaException;
import dev.ebla.client.internal.Failures;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.protocol.wire.RewriteReply;
import dev.ebla.protocol.wire.RewriteRequest;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.storage.manifest.Manifest;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * The new locality groups of an alter, kept in step with a table that is being served. The first
 * pass copies a snapshot, and each later one only the rows that have changed since the last. The
 * servers work from the files alone, so tablets may split, merge and move meanwhile.
 */
final class Rewrite implements AutoCloseable {
  private static final int MOST_PASSES = 6;
  private static final Duration SHORT_PASS = Duration.ofMillis(500);

  private final MasterState master;
  private final LeaseId attempt;
  private final TableDescriptor target;
  private Manifest done;
  private @Nullable LeaseId holdingDone;
  private SliceStack written = SliceStack.EMPTY;

  Rewrite(MasterState master, LeaseId attempt, TableDescriptor target) {
    this.master = master;
    this.attempt = attempt;
    this.target = target;
    this.done = new Manifest(target, 0, List.of());
  }

  /**
   * Makes passes until one is short, so that the last, for which tablets pause, is likely to be.
   */
  void catchUp() throws IOException, InterruptedException {
    for (int pass = 0; pass < MOST_PASSES; pass++) {
      long started = System.nanoTime();
      master.leases().renew(attempt, master.limits().lease());
      Snapshots.Held next = new Snapshots(master).hold(target.id(), RowSet.ALL);
      try {
        written = slicesFor(next.manifest());
      } catch (RuntimeException e) {
        master.leases().end(next.id());
        throw e;
      }
      close();
      done = next.manifest();
      holdingDone = next.id();
      if (System.nanoTime() - started < SHORT_PASS.toNanos()) {
        return;
      }
    }
  }

  /** The new groups' slices for a later state of the table, whose files the caller holds. */
  SliceStack slicesFor(Manifest state) {
    List<Manifest.Tablet> left = new ArrayList<>(state.tablets());
    left.removeIf(tablet -> tablet.stack().equals(done.stackOf(tablet.range())));
    Map<RowRange, RewriteReply> replies = new LinkedHashMap<>();
    while (!left.isEmpty()) {
      TabletCalls.patiently(() -> rewriteSome(state, left, replies));
    }
    List<RowRange> replaced = new ArrayList<>();
    List<Slice> newer = new ArrayList<>();
    replies.forEach((range, reply) -> {
      newer.addAll(SliceStack.readFrom(Packing.reader(reply.getSlices())).slices());
      if (!reply.getIsPatch()) {
        replaced.add(range);
      }
    });
    return written.without(new RowSet(replaced)).push(newer);
  }

  @Override
  public void close() {
    if (holdingDone != null) {
      master.leases().end(holdingDone);
    }
  }

  /** Takes what was done from {@code left}. Throws only if that is nothing. */
  private boolean rewriteSome(
      Manifest state, List<Manifest.Tablet> left, Map<RowRange, RewriteReply> replies) {
    List<ServerInfo> live = List.copyOf(master.node().members().liveServers().values());
    List<Future<RewriteReply>> sent = new ArrayList<>();
    for (Manifest.Tablet tablet : left) {
      List<ServerInfo> near = live.stream().filter(s -> s.host().equals(tablet.host())).toList();
      List<ServerInfo> able = near.isEmpty() ? live : near;
      if (able.isEmpty()) {
        throw Failures.unavailable("no tablet server is running");
      }
      sent.add(
          TabletCalls.stub(master, able.get(sent.size() % able.size()))
              .rewrite(request(state, tablet)));
    }
    EblaException failure = null;
    for (int i = 0; i < sent.size(); i++) {
      try {
        replies.put(left.get(i).range(), Failures.await(sent.get(i)));
      } catch (EblaException e) {
        failure = e;
      }
    }
    if (!left.removeIf(tablet -> replies.containsKey(tablet.range())) && failure != null) {
      throw failure;
    }
    return true;
  }

  private RewriteRequest request(Manifest state, Manifest.Tablet tablet) {
    return RewriteRequest.newBuilder()
        .setAttemptId(attempt.toString())
        .setTable(Packing.packTable(state.table()))
        .setTarget(Packing.packTable(target))
        .setStack(Packing.pack(tablet.stack()::writeTo))
        .setRewritten(Packing.pack(done.stackOf(tablet.range())::writeTo))
        .setNowMicros(state.nowMicros())
        .build();
  }
}
