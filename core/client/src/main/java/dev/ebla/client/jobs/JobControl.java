package dev.ebla.client.jobs;

import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException;
import dev.ebla.client.internal.Connection;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.BeginLoadReply;
import dev.ebla.protocol.wire.BeginLoadRequest;
import dev.ebla.protocol.wire.CommitLoadRequest;
import dev.ebla.protocol.wire.LeaseRequest;
import dev.ebla.protocol.wire.OpenSnapshotReply;
import dev.ebla.protocol.wire.OpenSnapshotRequest;
import dev.ebla.protocol.wire.SnapshotRequest;
import java.net.URI;
import java.util.List;

/**
 * The master's part in a job. Snapshots and loads are held by leases that outlive the client and
 * the master, and end a day (by default) after they were last renewed.
 */
public final class JobControl {
  private final EblaClient client;
  private final Connection connection;

  private JobControl(EblaClient client) {
    this.client = client;
    this.connection = client.connection();
  }

  public static JobControl of(EblaClient client) {
    return new JobControl(client);
  }

  /**
   * Flushes the tablets that overlap {@code rows} and lists them, whole, in a manifest. It holds
   * every write acknowledged before this call, and each load wholly or not at all.
   */
  public JobSnapshot openSnapshot(String table, RowSet rows) {
    OpenSnapshotRequest request =
        OpenSnapshotRequest.newBuilder()
            .setTableId(client.admin().describeTable(table).id())
            .setRows(Packing.packRows(rows))
            .build();
    return held(connection.askMaster(master -> master.openSnapshot(request)));
  }

  /** Holds a snapshot that has a name, so that the job can finish even if that is deleted. */
  public JobSnapshot openNamedSnapshot(String name) {
    SnapshotRequest request =
        SnapshotRequest.newBuilder().setId(client.admin().describeSnapshot(name).id()).build();
    return held(connection.askMaster(master -> master.openNamedSnapshot(request)));
  }

  private static JobSnapshot held(OpenSnapshotReply reply) {
    return new JobSnapshot(
        reply.getId(),
        URI.create(reply.getRoot()),
        reply.getManifestFile(),
        Bytes.wrap(reply.getManifest().toByteArray()));
  }

  /** Fails with {@link EblaException.Code#NOT_FOUND} if the snapshot is gone. */
  public void renewSnapshot(String id) {
    connection.askMaster(master -> master.renewLease(lease(id)));
  }

  /** Does nothing if the snapshot is gone. */
  public void releaseSnapshot(String id) {
    connection.askMaster(master -> master.releaseLease(lease(id)));
  }

  /**
   * Starts an attempt. Of all attempts with one load id, at most one changes the table. The id ""
   * stands for one that no other attempt has.
   */
  public LoadTicket beginLoad(String table, String loadId) {
    long tableId = client.admin().describeTable(table).id();
    BeginLoadRequest request =
        BeginLoadRequest.newBuilder().setTableId(tableId).setLoadId(loadId).build();
    BeginLoadReply reply = connection.askMaster(master -> master.beginLoad(request));
    TableDescriptor descriptor = Packing.table(reply.getTable());
    return new LoadTicket(
        reply.getAttemptId(),
        descriptor,
        URI.create(reply.getRoot()),
        reply.getStagingFolder(),
        connection.tabletsOf(descriptor),
        reply.getTableIsEmpty(),
        reply.getAlreadyCommitted());
  }

  /** Fails with {@link EblaException.Code#NOT_FOUND} if the attempt has ended or expired. */
  public void renewLoad(String attemptId) {
    renewSnapshot(attemptId);
  }

  /**
   * Puts the staged slices on top of the table, in every tablet or in none. It is safe to repeat.
   *
   * @param newestFirst slices of files in the staging folder, named relative to the root. They may
   *     span tablets, and take the commit's timestamp unless they have one.
   * @param overwrite the rows that are removed first
   * @return false if another attempt committed this load id
   */
  public boolean commitLoad(String attemptId, List<Slice> newestFirst, RowSet overwrite) {
    return commitLoad(attemptId, newestFirst, overwrite, true);
  }

  /** As above. Unless it is {@code undoable}, the overwrite leaves no automatic snapshot. */
  public boolean commitLoad(
      String attemptId, List<Slice> newestFirst, RowSet overwrite, boolean undoable) {
    CommitLoadRequest request =
        CommitLoadRequest.newBuilder()
            .setAttemptId(attemptId)
            .setSlices(Packing.pack(new SliceStack(newestFirst)::writeTo))
            .setOverwrite(Packing.packRows(overwrite))
            .setNoUndo(!undoable)
            .build();
    return connection.askMaster(master -> master.commitLoad(request)).getByThisAttempt();
  }

  /** Ends an attempt and removes what it staged. A committed load is not harmed. */
  public void abortLoad(String attemptId) {
    releaseSnapshot(attemptId);
  }

  private static LeaseRequest lease(String id) {
    return LeaseRequest.newBuilder().setId(id).build();
  }
}
