package dev.ebla.storage.merge;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.entry.ColumnFilter;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.memtable.Memtable;
import dev.ebla.storage.sstable.NewFile;
import dev.ebla.storage.sstable.SSTableSeries;
import dev.ebla.storage.sstable.SSTableStore;
import dev.ebla.storage.sstable.SSTableWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Rewrites adjacent layers as one that reads the same. */
public final class Compactions {
  private static final int STEPS_PER_PACE = 64;

  private Compactions() {}

  /** A minor compaction: one synced SSTable for each locality group that has data. */
  public static List<Slice> flush(
      SSTableStore store, TableSchema schema, Memtable memtable, Supplier<NewFile> files)
      throws IOException {
    // At time 0 nothing has expired, so only surplus versions go.
    Retention retention = Retention.of(schema, 0, Integer.MAX_VALUE);
    List<Slice> slices = new ArrayList<>();
    for (LocalityGroup group : schema.groups()) {
      ColumnFilter filter = ColumnFilter.ofGroup(schema, group.id());
      LayerQueue layers = new LayerQueue(List.of(memtable), List.of(), store, filter, RowSet.ALL);
      write(store, schema, group, layers, new RowMerger(filter, retention, true), files, () -> {})
          .ifPresent(slices::add);
    }
    return slices;
  }

  /**
   * Merges adjacent slices of one group, newest first, into one synced SSTable, or into none if
   * nothing is left of them.
   *
   * @param includesOldest whether no layer lies below, so that tombstones can go
   * @param pace called every few cells. It may sleep, or throw to abandon the merge.
   */
  public static Optional<Slice> merge(
      SSTableStore store,
      TableSchema schema,
      List<Slice> adjacent,
      boolean includesOldest,
      long nowMicros,
      NewFile file,
      Runnable pace)
      throws IOException {
    int groupId = adjacent.get(0).groupId();
    LocalityGroup group =
        schema.groups().stream().filter(g -> g.id() == groupId).findFirst().orElseThrow();
    ColumnFilter filter = ColumnFilter.ofGroup(schema, groupId);
    LayerQueue layers = new LayerQueue(List.of(), adjacent, store, filter, RowSet.ALL);
    Retention retention = Retention.of(schema, nowMicros, Integer.MAX_VALUE);
    return write(
        store,
        schema,
        group,
        layers,
        new RowMerger(filter, retention, !includesOldest),
        () -> file,
        pace);
  }

  /**
   * Merges the layers of a load that has not committed, newest first, keeping every version and
   * tombstone that the filter wants.
   */
  public static void mergeUncommitted(
      SSTableStore store,
      List<Memtable> memtables,
      List<Slice> slices,
      ColumnFilter filter,
      SSTableSeries series)
      throws IOException {
    LayerQueue layers = new LayerQueue(memtables, slices, store, filter, RowSet.ALL);
    copy(layers, new RowMerger(filter, Retention.EVERYTHING, true), series, () -> {});
  }

  private static Optional<Slice> write(
      SSTableStore store,
      TableSchema schema,
      LocalityGroup group,
      LayerQueue layers,
      RowMerger merger,
      Supplier<NewFile> files,
      Runnable pace)
      throws IOException {
    try (SSTableSeries series =
        new SSTableSeries(
            store, schema, group, row -> SSTableSeries.Target.single(files.get(), true))) {
      copy(layers, merger, series, pace);
      return series.finish().stream().findFirst().map(slice -> slice.withTimestamp(0));
    }
  }

  private static void copy(LayerQueue layers, RowMerger merger, SSTableSeries series, Runnable pace)
      throws IOException {
    int steps = 0;
    for (List<Layer> holders = layers.nextRow(); !holders.isEmpty(); holders = layers.nextRow()) {
      if (++steps % STEPS_PER_PACE == 0) {
        pace.run();
      }
      Bytes key = holders.get(0).row();
      merger.start(holders);
      Entry entry = merger.next();
      if (entry != null) {
        SSTableWriter writer = series.writerFor(key);
        writer.startRow(key);
        for (; entry != null; entry = merger.next()) {
          writer.add(entry);
          if (++steps % STEPS_PER_PACE == 0) {
            pace.run();
          }
        }
      }
    }
  }
}
