package dev.ebla.server.serving;

import dev.ebla.model.Bytes;
import dev.ebla.model.ReadModifyWrite;
import dev.ebla.model.Row;
import dev.ebla.model.RowCheck;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.protocol.Call;
import dev.ebla.protocol.RowPacker;
import dev.ebla.server.tablet.Tablet;
import dev.ebla.server.tablet.Transaction;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** Carries out single-row calls. It runs on an event loop, and hands on whatever needs I/O. */
final class RowCalls {
  private static final Bytes HELD = new ByteWriter().writeBoolean(true).toBytes();
  private static final Bytes NOT_HELD = new ByteWriter().writeBoolean(false).toBytes();

  /** A counter or a short append that has waited for its row is not turned away after that. */
  private static final int UNCHARGED_BYTES = 1 << 10;

  private final Tablets tablets;
  private final Gets gets;
  private final WriteBudget budget;

  RowCalls(Tablets tablets, Gets gets, WriteBudget budget) {
    this.tablets = tablets;
    this.gets = gets;
    this.budget = budget;
  }

  /** The body of the reply. A failure may be the future's, or be thrown if nothing was written. */
  CompletableFuture<Bytes> run(long tableId, Call call, ByteReader packed) {
    Tablet tablet = tablets.holding(tableId, call.row()).tablet();
    if (call instanceof Call.Get get) {
      return gets.run(
          tablet, get, Bytes.copyOf(packed.array(), packed.position(), packed.remaining()));
    }
    if (call instanceof Call.Modify modify) {
      return modify(tablet, modify.change(), packed.remaining());
    }
    long charge = budget.admit(tableId, packed.remaining(), changesIn(call));
    try {
      return write(tablet, call).whenComplete((body, failure) -> budget.release(charge));
    } catch (RuntimeException e) {
      budget.release(charge);
      throw e;
    }
  }

  /** An append writes the old value again, so it is admitted anew once that has been read. */
  private CompletableFuture<Bytes> modify(Tablet tablet, ReadModifyWrite change, int packedBytes) {
    long tableId = tablet.table().id();
    int changes = change.rules().size();
    AtomicLong charge = new AtomicLong(budget.admit(tableId, packedBytes, changes));
    Transaction<Row> withinBudget =
        view -> {
          Transaction.Outcome<Row> outcome = Transactions.modify(view, change);
          int bytes = Math.toIntExact(outcome.mutation().size());
          if (bytes > packedBytes + UNCHARGED_BYTES) {
            budget.release(charge.getAndSet(0));
            charge.set(budget.admit(tableId, bytes, changes));
          }
          return outcome;
        };
    try {
      return tablet
          .transact(change.row(), withinBudget)
          .thenApply(RowCalls::pack)
          .whenComplete((body, failure) -> budget.release(charge.get()));
    } catch (RuntimeException e) {
      budget.release(charge.get());
      throw e;
    }
  }

  private static int changesIn(Call call) {
    if (call instanceof Call.Mutate mutate) {
      return mutate.mutation().mutations().size();
    }
    if (call instanceof Call.CheckAndMutate both) {
      return both.ifHolds().mutations().size() + both.otherwise().mutations().size();
    }
    return 1;
  }

  private static CompletableFuture<Bytes> write(Tablet tablet, Call call) {
    if (call instanceof Call.Mutate mutate) {
      return tablet.write(mutate.mutation()).thenApply(synced -> Bytes.EMPTY);
    }
    Call.CheckAndMutate conditional =
        call instanceof Call.MutateIf mutateIf ? asCheck(mutateIf) : (Call.CheckAndMutate) call;
    return tablet
        .transact(call.row(), view -> Transactions.checkAndMutate(view, conditional))
        .thenApply(held -> held ? HELD : NOT_HELD);
  }

  private static Call.CheckAndMutate asCheck(Call.MutateIf call) {
    Bytes expected = call.expected();
    return new Call.CheckAndMutate(
        expected == null
            ? RowCheck.lacks(call.family(), call.qualifier())
            : RowCheck.hasValue(call.family(), call.qualifier(), expected),
        call.mutation());
  }

  private static Bytes pack(Row row) {
    RowPacker packer = new RowPacker();
    packer.startRow(row.key());
    row.cells().forEach(packer::add);
    return packer.take().toBytes();
  }
}
