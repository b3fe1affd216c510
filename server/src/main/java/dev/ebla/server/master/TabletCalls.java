package dev.ebla.server.master;

import static java.util.Objects.requireNonNull;

import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.internal.Failures;
import dev.ebla.client.internal.Retry;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.protocol.wire.FlushedTablet;
import dev.ebla.protocol.wire.Nothing;
import dev.ebla.protocol.wire.TabletControlGrpc;
import dev.ebla.protocol.wire.TabletControlGrpc.TabletControlFutureStub;
import dev.ebla.protocol.wire.TabletId;
import dev.ebla.server.metadata.Metadata;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.server.node.Rpc;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls the servers of a table's tablets, all at once, and outlasts a server that dies. */
final class TabletCalls {
  private static final Logger LOG = LoggerFactory.getLogger(TabletCalls.class);
  private static final int SURVEY_SECONDS = 10;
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

  static void persist(Rpc.Action attempt) {
    patiently(() -> {
      try {
        attempt.run();
        return true;
      } catch (IOException e) {
        throw Failures.of(e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw Failures.of(e);
      }
    });
  }

  /** Sends a request that is safe to repeat, until every chosen tablet has answered. */
  <T> List<Answer<T>> onEach(long tableId, Predicate<TabletRecord> chosen, Request<T> request) {
    return patiently(() -> once(servedNow(tableId, chosen), request));
  }

  List<Answer<FlushedTablet>> flush(long tableId, Predicate<TabletRecord> chosen) {
    return onEach(tableId, chosen, (server, id, tablet) -> server.flush(id));
  }

  /**
   * Has a long request done for every row, while tablets split and move. What is done is not asked
   * again, and patience runs out only when nothing more gets done.
   */
  void onEveryRow(long tableId, Request<Nothing> request) {
    List<RowRange> done = new ArrayList<>();
    boolean finished = false;
    while (!finished) {
      finished = patiently(() -> onRowsLeft(tableId, request, done));
    }
  }

  /** Asks every live server, and returns the replies of those that answer. */
  <T> List<T> survey(Function<TabletControlFutureStub, Future<T>> question) {
    List<Future<T>> sent = new ArrayList<>();
    for (ServerInfo server : master.node().members().liveServers().values()) {
      sent.add(
          question.apply(stub(master, server).withDeadlineAfter(SURVEY_SECONDS, TimeUnit.SECONDS)));
    }
    List<T> replies = new ArrayList<>();
    for (Future<T> reply : sent) {
      try {
        replies.add(Failures.await(reply));
      } catch (EblaException e) {
        LOG.debug("A server is left out of a survey: {}", e.getMessage());
      }
    }
    return replies;
  }

  /** Sends each request once, and waits for them all before it throws any failure. */
  <T> List<Answer<T>> once(List<TabletRecord> tablets, Request<T> request) {
    List<Answer<Future<T>>> sent = send(tablets, request);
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

  /** Throws UNAVAILABLE unless the table is whole, and each chosen tablet has a server. */
  List<TabletRecord> servedNow(long tableId, Predicate<TabletRecord> chosen) {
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
      throw Failures.unavailable("table " + tableId + " is being split or merged");
    }
    return tablets;
  }

  /** True if no rows are left, false if fewer are. */
  private boolean onRowsLeft(long tableId, Request<Nothing> request, List<RowRange> done) {
    master.catalog().requireLive(tableId);
    RowSet before = new RowSet(done);
    List<TabletRecord> left =
        servedNow(
            tableId, tablet -> !before.intersect(tablet.range()).equals(RowSet.of(tablet.range())));
    List<Answer<Future<Nothing>>> sent = send(left, request);
    EblaException failure = null;
    for (Answer<Future<Nothing>> one : sent) {
      try {
        Failures.await(one.reply());
        done.add(one.tablet().range());
      } catch (EblaException e) {
        failure = e;
      }
    }
    if (failure != null && new RowSet(done).equals(before)) {
      throw failure;
    }
    return failure == null;
  }

  private <T> List<Answer<Future<T>>> send(List<TabletRecord> tablets, Request<T> request) {
    List<Answer<Future<T>>> sent = new ArrayList<>();
    for (TabletRecord tablet : tablets) {
      ServerInfo owner = requireNonNull(tablet.owner());
      sent.add(new Answer<>(tablet, request.send(stub(master, owner), tablet.id(), tablet)));
    }
    return sent;
  }
}
