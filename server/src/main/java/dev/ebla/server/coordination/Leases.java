package dev.ebla.server.coordination;

import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.SnapshotInfo;
import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** What keeps the files of snapshots and uncommitted loads. Leases outlive clients and masters. */
public final class Leases {
  /** ZooKeeper cannot list more than a megabyte of names, so leases are spread over 16 folders. */
  private static final int MAX_IN_FOLDER = 10_000;

  private final Zk zk;
  private final LongSupplier nowMicros;

  public Leases(Zk zk, LongSupplier nowMicros) {
    this.zk = zk;
    this.nowMicros = nowMicros;
  }

  public void grant(LeaseId id, Duration term) {
    grant(id, term, Bytes.EMPTY);
  }

  /** Grants a lease that carries a note, such as its own manifest. */
  public void grant(LeaseId id, Duration term, Bytes note) {
    Optional<Zk.Value> folder = zk.read(folderOf(id));
    if (folder.isEmpty()) {
      zk.change().create(folderOf(id), out -> {}).commit();
    } else if (folder.get().children() >= MAX_IN_FOLDER) {
      throw new EblaException(
          Code.INVALID_ARGUMENT,
          "the cluster holds its limit of about 150,000 snapshots and loads;"
              + " shorten the settings 'job.lease' and 'undo.retention'");
    }
    zk.change().create(node(id), out -> out.writeVarint(after(term)).writeBytes(note)).commit();
  }

  /** Grants the lease of a snapshot that has a name. Its manifest has a file. */
  public void grant(LeaseId id, Duration term, SnapshotInfo label) {
    ByteWriter note = new ByteWriter();
    label.writeTo(note);
    grant(id, term, note.toBytes());
  }

  /** None if the lease is gone, or is not that of a snapshot with a name. */
  public Optional<SnapshotInfo> labelOf(LeaseId id) {
    return id.kind() == LeaseId.Kind.NAMED || id.isAutomatic()
        ? noteOf(id).map(note -> SnapshotInfo.readFrom(new ByteReader(note.sharedArray())))
        : Optional.empty();
  }

  /** None if the lease is gone. */
  public Optional<Bytes> noteOf(LeaseId id) {
    return zk.read(node(id)).map(Leases::noteIn);
  }

  /** Throws if the lease is gone. A job's thousands of tasks cause a write only now and then. */
  public void renew(LeaseId id, Duration term) {
    while (true) {
      Zk.Value lease = zk.read(node(id)).orElseThrow(() -> gone(id));
      long ends = lease.fields().readVarint();
      Bytes manifest = lease.fields().readBytes();
      if (ends > after(term.minus(term.dividedBy(100)))
          || zk.change()
              .set(
                  node(id),
                  lease.version(),
                  out -> out.writeVarint(after(term)).writeBytes(manifest))
              .commit()) {
        return;
      }
    }
  }

  /**
   * The manifest that a lease carries, which is empty if it has a file; none if the lease is gone.
   */
  public Optional<Bytes> manifestOf(LeaseId id) {
    return noteOf(id).map(note -> id.kind() == LeaseId.Kind.SNAPSHOT ? note : Bytes.EMPTY);
  }

  private static Bytes noteIn(Zk.Value lease) {
    ByteReader fields = lease.fields();
    fields.readVarint();
    return fields.readBytes();
  }

  public boolean exists(LeaseId id) {
    return zk.read(node(id)).isPresent();
  }

  public void end(LeaseId id) {
    zk.change().delete(node(id), Zk.ANY_VERSION).commit();
  }

  public void endIfExpired(LeaseId id) {
    zk.read(node(id))
        .filter(lease -> lease.fields().readVarint() <= nowMicros.getAsLong())
        .ifPresent(lease -> zk.change().delete(node(id), lease.version()).commit());
  }

  public List<LeaseId> all() {
    return zk.children(Zk.LEASES).stream()
        .flatMap(folder -> zk.children(Zk.LEASES + "/" + folder).stream())
        .map(LeaseId::parse)
        .toList();
  }

  private long after(Duration term) {
    return nowMicros.getAsLong() + TimeUnit.MICROSECONDS.convert(term);
  }

  public static EblaException gone(LeaseId id) {
    String what = id.hasManifest() ? "snapshot " : id.changesSchema() ? "alter " : "load attempt ";
    return new EblaException(
        Code.NOT_FOUND, what + id + " has ended, or its lease has expired; run the job again");
  }

  private static String node(LeaseId id) {
    return folderOf(id) + "/" + id;
  }

  private static String folderOf(LeaseId id) {
    return Zk.LEASES + "/" + id.nonce().charAt(0);
  }
}
