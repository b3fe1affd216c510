package dev.ebla.server.master;

import com.google.protobuf.ByteString;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.BeginLoadReply;
import dev.ebla.protocol.wire.BeginLoadRequest;
import dev.ebla.protocol.wire.CommitLoadReply;
import dev.ebla.protocol.wire.CommitLoadRequest;
import dev.ebla.protocol.wire.CreateTableRequest;
import dev.ebla.protocol.wire.DrainRequest;
import dev.ebla.protocol.wire.LeaseRequest;
import dev.ebla.protocol.wire.MasterGrpc;
import dev.ebla.protocol.wire.Nothing;
import dev.ebla.protocol.wire.OpenSnapshotReply;
import dev.ebla.protocol.wire.OpenSnapshotRequest;
import dev.ebla.protocol.wire.ServerList;
import dev.ebla.protocol.wire.SplitTableRequest;
import dev.ebla.protocol.wire.TableDescription;
import dev.ebla.protocol.wire.TableRequest;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.server.node.Rpc;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.concurrent.Executor;

/** Unpacks clients' requests for the master's parts. */
final class MasterService extends MasterGrpc.MasterImplBase {
  private static final int RENEWAL_THREADS = 4;

  private final MasterState master;
  private final Tables tables;
  private final Loads loads;
  private final Balancer balancer;
  private final Executor threads;
  private final Executor renewals;

  MasterService(MasterState master, Tables tables, Loads loads, Balancer balancer) {
    this.master = master;
    this.tables = tables;
    this.loads = loads;
    this.balancer = balancer;
    this.threads = master.node().threads();
    this.renewals = master.node().pool("renew", RENEWAL_THREADS);
  }

  @Override
  public void createTable(CreateTableRequest request, StreamObserver<TableDescription> client) {
    Rpc.answer(
        threads,
        client,
        () -> {
          TableDescriptor table =
              tables.create(
                  Packing.table(request.getTable()),
                  keys(request.getSplitsList()),
                  request.getRequestId());
          return TableDescription.newBuilder().setTable(Packing.packTable(table)).build();
        });
  }

  @Override
  public void dropTable(TableRequest request, StreamObserver<Nothing> client) {
    Rpc.perform(threads, client, () -> tables.drop(request.getTableId()));
  }

  @Override
  public void flushTable(TableRequest request, StreamObserver<Nothing> client) {
    Rpc.perform(threads, client, () -> tables.flush(request.getTableId()));
  }

  @Override
  public void splitTable(SplitTableRequest request, StreamObserver<Nothing> client) {
    Rpc.perform(
        threads, client, () -> tables.split(request.getTableId(), keys(request.getKeysList())));
  }

  @Override
  public void compactTable(TableRequest request, StreamObserver<Nothing> client) {
    Rpc.perform(threads, client, () -> tables.compact(request.getTableId()));
  }

  @Override
  public void mergeTable(TableRequest request, StreamObserver<Nothing> client) {
    Rpc.perform(threads, client, () -> new Merges(master).merge(request.getTableId()));
  }

  @Override
  public void drainServer(DrainRequest request, StreamObserver<Nothing> client) {
    Rpc.perform(threads, client, () -> balancer.drain(request.getServer()));
  }

  @Override
  public void listServers(Nothing request, StreamObserver<ServerList> client) {
    Rpc.answer(threads, client, new RollCall(master)::servers);
  }

  @Override
  public void openSnapshot(OpenSnapshotRequest request, StreamObserver<OpenSnapshotReply> client) {
    Rpc.answer(
        threads,
        client,
        () -> new Snapshots(master).open(request.getTableId(), Packing.rows(request.getRows())));
  }

  @Override
  public void beginLoad(BeginLoadRequest request, StreamObserver<BeginLoadReply> client) {
    Rpc.answer(threads, client, () -> loads.begin(request.getTableId(), request.getLoadId()));
  }

  @Override
  public void commitLoad(CommitLoadRequest request, StreamObserver<CommitLoadReply> client) {
    Rpc.answer(
        threads,
        client,
        () -> {
          boolean won =
              loads.commit(
                  LeaseId.parse(request.getAttemptId()),
                  SliceStack.readFrom(Packing.reader(request.getSlices())),
                  Packing.rows(request.getOverwrite()));
          return CommitLoadReply.newBuilder().setByThisAttempt(won).build();
        });
  }

  @Override
  public void renewLease(LeaseRequest request, StreamObserver<Nothing> client) {
    Rpc.perform(
        renewals,
        client,
        () -> master.leases().renew(LeaseId.parse(request.getId()), master.limits().lease()));
  }

  @Override
  public void releaseLease(LeaseRequest request, StreamObserver<Nothing> client) {
    Rpc.perform(
        threads,
        client,
        () -> {
          LeaseId id = LeaseId.parse(request.getId());
          switch (id.kind()) {
            case LOAD -> loads.abort(id);
            case SNAPSHOT -> master.leases().end(id);
            default -> throw new IllegalArgumentException(id + " does not belong to a job");
          }
        });
  }

  private static List<Bytes> keys(List<ByteString> packed) {
    return packed.stream().map(Packing::bytes).toList();
  }
}
