package dev.ebla.server.node;

import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.DirectoryGrpc;
import dev.ebla.protocol.wire.Locations;
import dev.ebla.protocol.wire.Nothing;
import dev.ebla.protocol.wire.TableDescription;
import dev.ebla.protocol.wire.TableName;
import dev.ebla.protocol.wire.TableNames;
import dev.ebla.server.coordination.Catalog;
import dev.ebla.server.coordination.Members;
import dev.ebla.server.coordination.Zk;
import dev.ebla.server.metadata.Metadata;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.Executor;

/** Reads ZooKeeper for clients. Every process has one. */
final class DirectoryService extends DirectoryGrpc.DirectoryImplBase {
  private final Zk zk;
  private final Members members;
  private final Catalog catalog;
  private final Executor workers;

  DirectoryService(Zk zk, Members members, Executor workers) {
    this.zk = zk;
    this.members = members;
    this.catalog = new Catalog(zk);
    this.workers = workers;
  }

  @Override
  public void locate(Nothing request, StreamObserver<Locations> caller) {
    Rpc.answer(
        workers,
        caller,
        () -> {
          Locations.Builder reply = Locations.newBuilder();
          Metadata.root(zk)
              .ifPresent(root -> reply.setRoot(Packing.pack(root.location()::writeTo)));
          members.master().ifPresent(reply::setMaster);
          members.liveServers().values().forEach(server -> reply.addServers(server.address()));
          return reply.build();
        });
  }

  @Override
  public void findTable(TableName request, StreamObserver<TableDescription> caller) {
    Rpc.answer(
        workers,
        caller,
        () -> {
          TableDescription.Builder reply = TableDescription.newBuilder();
          catalog
              .byName(request.getName())
              .ifPresent(found -> reply.setTable(Packing.packTable(found.table())));
          return reply.build();
        });
  }

  @Override
  public void listTables(Nothing request, StreamObserver<TableNames> caller) {
    Rpc.answer(workers, caller, () -> TableNames.newBuilder().addAllNames(catalog.names()).build());
  }
}
