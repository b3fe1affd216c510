package dev.ebla.storage.merge;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.Family;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.storage.manifest.Manifest;
import dev.ebla.storage.sstable.AgedRows;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows in which two views of stacks in one store may differ, a set at a time and in key order:
 * those of the slices that they do not share, and of the blocks that are old enough for time to
 * matter.
 */
public final class ChangeCandidates implements Source<RowSet> {
  private final @Nullable UnsharedRows unshared;

  /** The rows that are candidates whatever their slices, less those that have been given. */
  private RowSet anyway;

  public ChangeCandidates(TabletView before, TabletView after, RowSet rows) throws IOException {
    UnsharedRows some = new UnsharedRows(after, before.stack(), rows);
    boolean all = some.areMost() || !sameFamilies(before.schema(), after.schema());
    unshared = all ? null : some;
    long aged = newestAged(before.schema(), before.nowMicros(), after.schema(), after.nowMicros());
    if (all) {
      anyway = rows;
    } else {
      anyway =
          aged < 0 ? RowSet.NONE : AgedRows.in(after.store(), after.stack(), aged).intersect(rows);
    }
  }

  /** Whether two snapshots are sure to show the same of the slices that they share. */
  public static boolean readAlike(Manifest before, Manifest after) {
    TableSchema was = before.table().schema();
    TableSchema is = after.table().schema();
    return sameFamilies(was, is) && newestAged(was, before.nowMicros(), is, after.nowMicros()) < 0;
  }

  @Override
  public @Nullable RowSet next() throws IOException {
    List<Bytes> keys = unshared == null ? List.of() : unshared.next();
    RowSet due = anyway;
    anyway = RowSet.NONE;
    if (!keys.isEmpty()) {
      Bytes end = keys.getLast().successor();
      anyway = due.intersect(RowRange.from(end));
      due = due.intersect(new RowRange(Bytes.EMPTY, end));
    }
    RowSet rows = unshared == null ? due : due.union(unshared.cover(keys));
    return rows.isEmpty() ? null : rows;
  }

  /**
   * The newest timestamp that a rule could keep at one time and not the other; negative if none.
   */
  private static long newestAged(TableSchema was, long then, TableSchema is, long now) {
    long newest = -1;
    for (Family family : is.families()) {
      Family old = was.familyById(family.id());
      if (old != null && old.clock(then) != family.clock(now)) {
        long later = Math.max(old.clock(then), family.clock(now));
        newest = Math.max(newest, later - family.rule().agelessMicros());
      }
    }
    return newest;
  }

  private static boolean sameFamilies(TableSchema was, TableSchema is) {
    return readsAlike(was, is) && readsAlike(is, was);
  }

  /** Whether {@code other} shows the same of any file that it has. Later families are in none. */
  private static boolean readsAlike(TableSchema schema, TableSchema other) {
    for (Family family : schema.families()) {
      Family twin = other.familyById(family.id());
      boolean alike =
          twin == null
              ? family.id() > other.lastId()
              : twin.withGroupId(family.groupId())
                  .withStoppedMicros(family.stoppedMicros())
                  .equals(family);
      if (!alike) {
        return false;
      }
    }
    return true;
  }
}
