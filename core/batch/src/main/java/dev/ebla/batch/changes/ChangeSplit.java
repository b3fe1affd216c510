package dev.ebla.batch.changes;

import dev.ebla.batch.read.Snapshot;
import dev.ebla.batch.read.Split;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.storage.manifest.Manifest;
import dev.ebla.storage.merge.ChangeCandidates;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** One task's share of the changes between two snapshots: the same pieces of rows, in each. */
public record ChangeSplit(Split before, Split after) {
  /**
   * Splits that hold each changed row among {@code rows} once, in key order. They are sized by the
   * slices that the snapshots do not share, and there are none for tablets that cannot have
   * changed.
   *
   * @param tasks how many splits are wanted, if there is enough to read
   * @param maxBytes about the most that one split should read
   */
  public static List<ChangeSplit> plan(
      Snapshot from, Snapshot to, RowSet rows, int tasks, long maxBytes) throws IOException {
    if (!from.root().equals(to.root())) {
      throw new IllegalArgumentException(
          "changes need two snapshots under one root, not " + from.root() + " and " + to.root());
    }
    Manifest older = from.manifest();
    Manifest newer = to.manifest();
    if (!older.tiles(rows)) {
      throw new IllegalArgumentException("the earlier snapshot was not opened for all of the rows");
    }
    boolean sharedAreAlike = ChangeCandidates.readAlike(older, newer);
    List<Manifest.Tablet> work = new ArrayList<>();
    for (Manifest.Tablet tablet : newer.tablets()) {
      SliceStack was = older.stackOf(tablet.range());
      SliceStack added = sharedAreAlike ? tablet.stack().notIn(was) : tablet.stack();
      work.add(
          new Manifest.Tablet(
              tablet.range(), tablet.host(), added.push(was.notIn(tablet.stack()).slices())));
    }
    return to.withTablets(work).splits(rows, tasks, maxBytes).stream()
        .map(split -> new ChangeSplit(from.splitLike(split), to.splitLike(split)))
        .toList();
  }

  /** Where the task should run. */
  public String host() {
    return after.host();
  }

  public byte[] encode() {
    ByteWriter out = new ByteWriter().writeBytes(Bytes.wrap(before.encode()));
    return out.writeBytes(Bytes.wrap(after.encode())).toArray();
  }

  public static ChangeSplit decode(byte[] bytes) {
    ByteReader in = new ByteReader(bytes);
    return new ChangeSplit(
        Split.decode(in.readBytes().sharedArray()), Split.decode(in.readBytes().sharedArray()));
  }
}
