package dev.ebla.server.master;

import static java.util.Objects.requireNonNull;

import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.internal.Failures;
import dev.ebla.client.internal.Retry;
import dev.ebla.model.RowSet;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.protocol.wire.FlushedTablet;
import dev.ebla.protocol.wire.TabletControlGrpc;
import dev.ebla.protocol.wire.TabletControlGrpc.TabletControlFutureStub;
import dev.ebla.protocol.wire.TabletId;
import dev.ebla.server.metadata.Metadata;
import dev.ebla.server.metadata.TabletRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Calls the servers of a table's tablets, all at once, and outlasts a server that dies. */
final class TabletCalls {
  private static final Duration PATIENCE = Duration.ofSeconds(45);

  /** One request about one tablet. */
  interface Request<T> {
    Future<T> send(TabletControlFutureStub server, TabletId id, TabletRecord tablet);
  }

  record Answer<T>(TabletRecord tablet, T reply) {}

  private final MasterState master;

  TabletCalls(MasterState master) {
    this.master = master;
  }

  static TabletControlFutureStub stub(MasterState master, ServerInfo server) {
    return TabletControlGrpc.newFutureStub(master.node().connection().channel(server.address()));
  }

  static Predicate<TabletRecord> overlapping(RowSet rows) {
    return tablet -> !rows.intersect(tablet.range()).isEmpty();
  }

  /** Repeats {@code attempt} for as long as tablets can take to find new servers. */
  static <T> T patiently(Supplier<T> attempt) {
    return new Retry(PATIENCE).run(attempt);
  }

  /** Sends a request that is safe to repeat, until every chosen tablet has answered. */
  <T> List<Answer<T>> onEach(long tableId, Predicate<TabletRecord> chosen, Request<T> request) {
    return patiently(() -> once(servedNow(tableId, chosen), request));
  }

  List<Answer<FlushedTablet>> flush(long tableId, Predicate<TabletRecord> chosen) {
    return onEach(tableId, chosen, (server, id, tablet) -> server.flush(id));
  }

  /** Sends each request once, and waits for them all before it throws any failure. */
  <T> List<Answer<T>> once(List<TabletRecord> tablets, Request<T> request) {
    List<Answer<Future<T>>> sent = new ArrayList<>();
    for (TabletRecord tablet : tablets) {
      TabletId id =
          TabletId.newBuilder()
              .setTableId(tablet.tableId())
              .setRange(Packing.pack(out -> out.writeRange(tablet.range())))
              .build();
      ServerInfo owner = requireNonNull(tablet.owner());
      sent.add(new Answer<>(tablet, request.send(stub(master, owner), id, tablet)));
    }
    List<Answer<T>> answers = new ArrayList<>();
    EblaException failure = null;
    for (Answer<Future<T>> one : sent) {
      try {
        answers.add(new Answer<>(one.tablet(), Failures.await(one.reply())));
      } catch (EblaException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
    return answers;
  }

  private List<TabletRecord> servedNow(long tableId, Predicate<TabletRecord> chosen) {
    List<TabletRecord> all = master.metadata().tabletsOf(tableId);
    List<TabletRecord> tablets = all.stream().filter(chosen).toList();
    Set<String> live = master.node().members().liveServers().keySet();
    for (TabletRecord tablet : tablets) {
      if (tablet.isDamaged()) {
        throw new EblaException(
            Code.STORAGE, tablet + " cannot be recovered: " + tablet.location().damage());
      }
      if (!tablet.isServedBy(live)) {
        throw Failures.unavailable(tablet + " has no server");
      }
    }
    if (!Metadata.isWhole(all)) {
      throw Failures.unavailable("table " + tableId + " is being split");
    }
    return tablets;
  }
}
