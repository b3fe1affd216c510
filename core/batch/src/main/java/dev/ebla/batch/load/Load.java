package dev.ebla.batch.load;

import dev.ebla.batch.LoadOptions;
import dev.ebla.batch.lease.Lease;
import dev.ebla.client.EblaClient;
import dev.ebla.client.jobs.JobControl;
import dev.ebla.client.jobs.LoadTicket;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.tablet.Slice;
import java.time.Clock;
import java.util.List;
import java.util.Objects;

/** One attempt at a load, as its driver sees it. Closing it before it commits undoes it. */
public final class Load implements AutoCloseable {
  private final EblaClient client;
  private final RowSet overwrite;
  private final boolean startsEmpty;
  private LoadPlan plan;
  private boolean ended;

  private Load(EblaClient client, LoadPlan plan, RowSet overwrite, boolean startsEmpty) {
    this.client = client;
    this.plan = plan;
    this.overwrite = overwrite;
    this.startsEmpty = startsEmpty;
    this.ended = plan.alreadyCommitted();
  }

  public static Load begin(EblaClient client, String table, LoadOptions options) {
    String id = Objects.requireNonNullElse(options.loadId(), "");
    LoadTicket ticket = JobControl.of(client).beginLoad(table, id);
    LoadPlan plan =
        new LoadPlan(
            new Lease(client.address(), ticket.attemptId(), Clock.systemUTC()),
            ticket.table(),
            ticket.root(),
            ticket.stagingFolder(),
            List.of(),
            List.of(),
            ticket.alreadyCommitted());
    boolean startsEmpty = ticket.tableIsEmpty() || options.overwrite().equals(RowSet.ALL);
    return new Load(client, plan.withTablets(ticket.tablets()), options.overwrite(), startsEmpty);
  }

  /** Takes up a load that another process began. */
  public static Load resume(EblaClient client, LoadPlan plan, RowSet overwrite) {
    return new Load(client, plan, overwrite, false);
  }

  public LoadPlan plan() {
    return plan;
  }

  /** Splits the table at these keys if it is one tablet that will hold this load's rows alone. */
  public void offerSplits(List<Bytes> keys) {
    if (startsEmpty && plan.starts().size() == 1 && !keys.isEmpty()) {
      String table = plan.table().name();
      client.admin().split(table, keys);
      plan = plan.withTablets(client.admin().tablets(table));
    }
  }

  /** Returns false, having changed nothing, if another attempt has committed this load's id. */
  public boolean commit(List<Slice> newestFirst) {
    return commit(newestFirst, true);
  }

  /** As above. Unless it is {@code undoable}, an overwrite leaves no automatic snapshot. */
  public boolean commit(List<Slice> newestFirst, boolean undoable) {
    if (plan.alreadyCommitted()) {
      return false;
    }
    boolean applied =
        JobControl.of(client).commitLoad(plan.lease().id(), newestFirst, overwrite, undoable);
    ended = true;
    return applied;
  }

  @Override
  public void close() {
    if (!ended) {
      ended = true;
      JobControl.of(client).abortLoad(plan.lease().id());
    }
  }
}
