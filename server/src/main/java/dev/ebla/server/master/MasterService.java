package dev.ebla.server.master;

import com.google.protobuf.ByteString;
import dev.ebla.client.SnapshotInfo;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.AlterTableRequest;
import dev.ebla.protocol.wire.BeginLoadReply;
import dev.ebla.protocol.wire.BeginLoadRequest;
import dev.ebla.protocol.wire.CommitLoadReply;
import dev.ebla.protocol.wire.CommitLoadRequest;
import dev.ebla.protocol.wire.CreateSnapshotRequest;
import dev.ebla.protocol.wire.CreateTableRequest;
import dev.ebla.protocol.wire.DrainRequest;
import dev.ebla.protocol.wire.LeaseRequest;
import dev.ebla.protocol.wire.LoadList;
import dev.ebla.protocol.wire.MasterGrpc;
import dev.ebla.protocol.wire.Nothing;
import dev.ebla.protocol.wire.OpenSnapshotReply;
import dev.ebla.protocol.wire.OpenSnapshotRequest;
import dev.ebla.protocol.wire.RenameTableRequest;
import dev.ebla.protocol.wire.ServerList;
import dev.ebla.protocol.wire.SnapshotList;
import dev.ebla.protocol.wire.SnapshotName;
import dev.ebla.protocol.wire.SnapshotRequest;
import dev.ebla.protocol.wire.SplitTableRequest;
import dev.ebla.protocol.wire.TableDescription;
import dev.ebla.protocol.wire.TableRequest;
import dev.ebla.protocol.wire.TableState;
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
  private final Alters alters;
  private final NamedSnapshots named;
  private final Snapshots snapshots;
  private final Balancer balancer;
  private final Executor threads;
  private final Executor renewals;

  MasterService(
      MasterState master,
      Tables tables,
      Loads loads,
      Alters alters,
      NamedSnapshots named,
      Balancer balancer) {
    this.master = master;
    this.tables = tables;
    this.loads = loads;
    this.alters = alters;
    this.named = named;
    this.snapshots = new Snapshots(master);
    this.balancer = balancer;
    this.threads = master.node().threads();
    this.renewals = master.node().pool("renew", RENEWAL_THREADS);
  }

  @Override
  public void createTable(CreateTableRequest request, StreamObserver<TableDescription> client) {
    Rpc.answer(
        threads,
        client,
        () ->
            describe(
                tables.create(
                    Packing.table(request.getTable()),
                    keys(request.getSplitsList()),
                    request.getRequestId())));
  }

  @Override
  public void alterTable(AlterTableRequest request, StreamObserver<TableDescription> client) {
    Rpc.answer(
        threads,
        client,
        () ->
            describe(
                alters.alter(
                    Packing.table(request.getExpected()),
                    Packing.table(request.getWanted()).schema(),
                    request.getRequestId())));
  }

  @Override
  public void renameTable(RenameTableRequest request, StreamObserver<Nothing> client) {
    Rpc.perform(
        threads,
        client,
        () -> tables.rename(request.getTableId(), request.getName(), request.getReplace()));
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
  public void createSnapshot(CreateSnapshotRequest request, StreamObserver<SnapshotList> client) {
    Rpc.answer(
        threads,
        client,
        () ->
            pack(
                List.of(
                    named.create(
                        request.getTableId(), request.getName(), request.getRequestId()))));
  }

  @Override
  public void listSnapshots(SnapshotName request, StreamObserver<SnapshotList> client) {
    Rpc.answer(threads, client, () -> pack(named.list(request.getName())));
  }

  @Override
  public void deleteSnapshot(SnapshotRequest request, StreamObserver<Nothing> client) {
    Rpc.perform(threads, client, () -> named.delete(idOf(request)));
  }

  @Override
  public void restoreSnapshot(SnapshotRequest request, StreamObserver<Nothing> client) {
    Rpc.perform(threads, client, () -> named.restore(idOf(request), request.getRequestId()));
  }

  @Override
  public void cloneSnapshot(SnapshotRequest request, StreamObserver<TableDescription> client) {
    Rpc.answer(
        threads,
        client,
        () -> describe(named.clone(idOf(request), request.getNewTable(), request.getRequestId())));
  }

  @Override
  public void openNamedSnapshot(SnapshotRequest request, StreamObserver<OpenSnapshotReply> client) {
    Rpc.answer(threads, client, () -> snapshots.reply(snapshots.holdCopy(idOf(request))));
  }

  @Override
  public void openSnapshot(OpenSnapshotRequest request, StreamObserver<OpenSnapshotReply> client) {
    Rpc.answer(
        threads,
        client,
        () ->
            snapshots.reply(snapshots.hold(request.getTableId(), Packing.rows(request.getRows()))));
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
                  Packing.rows(request.getOverwrite()),
                  !request.getNoUndo());
          return CommitLoadReply.newBuilder().setByThisAttempt(won).build();
        });
  }

  @Override
  public void listLoads(TableRequest request, StreamObserver<LoadList> client) {
    Rpc.answer(threads, client, () -> loads.list(request.getTableId()));
  }

  @Override
  public void getTableState(TableRequest request, StreamObserver<TableState> client) {
    Rpc.answer(threads, client, () -> loads.state(request.getTableId()));
  }

  @Override
  public void renewLease(LeaseRequest request, StreamObserver<Nothing> client) {
    Rpc.perform(
        renewals, client, () -> master.leases().renew(jobsLease(request), master.limits().lease()));
  }

  @Override
  public void releaseLease(LeaseRequest request, StreamObserver<Nothing> client) {
    Rpc.perform(
        threads,
        client,
        () -> {
          LeaseId id = jobsLease(request);
          if (id.kind() == LeaseId.Kind.LOAD) {
            loads.abort(id);
          } else {
            master.leases().end(id);
          }
        });
  }

  private static LeaseId jobsLease(LeaseRequest request) {
    LeaseId id = LeaseId.parse(request.getId());
    if (id.kind() != LeaseId.Kind.LOAD && id.kind() != LeaseId.Kind.SNAPSHOT) {
      throw new IllegalArgumentException(id + " does not belong to a job");
    }
    return id;
  }

  private static LeaseId idOf(SnapshotRequest request) {
    return LeaseId.parse(request.getId());
  }

  private static TableDescription describe(TableDescriptor table) {
    return TableDescription.newBuilder().setTable(Packing.packTable(table)).build();
  }

  private static SnapshotList pack(List<SnapshotInfo> snapshots) {
    return SnapshotList.newBuilder()
        .addAllSnapshots(snapshots.stream().map(one -> Packing.pack(one::writeTo)).toList())
        .build();
  }

  private static List<Bytes> keys(List<ByteString> packed) {
    return packed.stream().map(Packing::bytes).toList();
  }
}
