package dev.ebla.server.serving;

import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowCheck;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.protocol.Call;
import dev.ebla.protocol.RowPacker;
import dev.ebla.server.tablet.Tablet;
import java.util.concurrent.CompletableFuture;

/** Carries out single-row calls. It runs on an event loop, and hands on whatever needs I/O. */
final class RowCalls {
  private static final Bytes HELD = new ByteWriter().writeBoolean(true).toBytes();
  private static final Bytes NOT_HELD = new ByteWriter().writeBoolean(false).toBytes();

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
    long charge = budget.admit(tableId, packed.remaining(), changesIn(call));
    try {
      return write(tablet, call).whenComplete((body, failure) -> budget.release(charge));
    } catch (RuntimeException e) {
      budget.release(charge);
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
    return call instanceof Call.Modify modify ? modify.change().rules().size() : 1;
  }

  private static CompletableFuture<Bytes> write(Tablet tablet, Call call) {
    if (call instanceof Call.Mutate mutate) {
      return tablet.write(mutate.mutation()).thenApply(synced -> Bytes.EMPTY);
    }
    if (call instanceof Call.Modify modify) {
      return tablet
          .transact(call.row(), view -> Transactions.modify(view, modify.change()))
          .thenApply(RowCalls::pack);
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
