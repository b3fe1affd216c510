package dev.ebla.storage.merge;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.Family;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.storage.entry.ColumnFilter;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.sstable.NewFile;
import dev.ebla.storage.sstable.SSTableSeries;
import dev.ebla.storage.sstable.SSTableWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes what a view shows into the locality groups that only a new schema has. */
public final class GroupRewrite {
  /**
   * The new groups' slices.
   *
   * @param isPatch whether they lie on those of the earlier rewrites, or else take their place
   */
  public record Result(SliceStack slices, boolean isPatch) {}

  private static final class Output {
    final SSTableSeries series;
    @Nullable SSTableWriter row;

    Output(SSTableSeries series) {
      this.series = series;
    }

    void add(Bytes key, Entry entry) throws IOException {
      if (row == null) {
        row = series.writerFor(key);
        row.startRow(key);
      }
      row.add(entry);
    }
  }

  private final TabletView view;
  private final TableSchema target;
  private final ColumnFilter filter;
  private final RowMerger merger;
  private final Map<Integer, Output> byGroup = new HashMap<>();

  private GroupRewrite(TabletView whole, TableSchema target) {
    TableSchema old = whole.schema();
    Selection moving = Selection.ALL_VERSIONS;
    for (Family family : target.families()) {
      if (isNew(old, family.groupId()) && old.familyById(family.id()) != null) {
        moving = moving.family(family.name());
      }
    }
    this.filter =
        moving.columns().isEmpty()
            ? ColumnFilter.rowsOnly(old.groups().get(0).id())
            : ColumnFilter.of(old, moving);
    this.view =
        new TabletView(old, List.of(), read(whole.stack()), whole.store(), whole.nowMicros());
    this.target = target;
    this.merger =
        new RowMerger(filter, Retention.of(old, view.nowMicros(), Integer.MAX_VALUE), false);
  }

  /**
   * Rewrites the rows of {@code view}, or only those that may have changed since an earlier
   * rewrite.
   *
   * @param rewritten the stack that the last rewrite of these rows read; empty if there was none
   */
  public static Result run(
      TabletView view, SliceStack rewritten, TableSchema target, Supplier<NewFile> files)
      throws IOException {
    return new GroupRewrite(view, target).run(rewritten, files);
  }

  private Result run(SliceStack rewritten, Supplier<NewFile> files) throws IOException {
    Closer closer = Closer.create();
    try (closer) {
      for (LocalityGroup group : target.groups()) {
        if (isNew(view.schema(), group.id())) {
          SSTableSeries series =
              new SSTableSeries(
                  view.store(),
                  target,
                  group,
                  row -> SSTableSeries.Target.single(files.get(), true));
          byGroup.put(group.id(), new Output(closer.register(series)));
        }
      }
      UnsharedRows changed = new UnsharedRows(view, read(rewritten), RowSet.ALL);
      if (changed.areMost()) {
        copyAll();
      } else {
        for (List<Bytes> keys = changed.next(); !keys.isEmpty(); keys = changed.next()) {
          patch(keys);
        }
      }
      List<Slice> slices = new ArrayList<>();
      for (Output output : byGroup.values()) {
        output.series.finish().forEach(slice -> slices.add(slice.withTimestamp(0)));
      }
      return new Result(new SliceStack(slices), !changed.areMost());
    }
  }

  private void copyAll() throws IOException {
    LayerQueue layers = view.layers(filter, RowSet.ALL);
    for (List<Layer> holders = layers.nextRow(); !holders.isEmpty(); holders = layers.nextRow()) {
      copy(holders.get(0).row(), holders);
    }
  }

  /** Each row replaces its earlier copy, also where it is now absent. */
  private void patch(List<Bytes> keys) throws IOException {
    LayerQueue layers = view.layers(filter, UnsharedRows.setOf(keys));
    List<Layer> holders = layers.nextRow();
    for (Bytes key : keys) {
      addToAll(key, Entry.deleteRow());
      boolean stored = !holders.isEmpty() && holders.get(0).row().equals(key);
      copy(key, stored ? holders : List.of());
      if (stored) {
        holders = layers.nextRow();
      }
    }
  }

  private void copy(Bytes key, List<Layer> holders) throws IOException {
    merger.start(holders);
    for (Entry entry = merger.next(); entry != null; entry = merger.next()) {
      if (entry.family() == Entry.ROW_FAMILY) {
        addToAll(key, entry);
      } else {
        int group = requireNonNull(target.familyById(entry.family())).groupId();
        requireNonNull(byGroup.get(group)).add(key, entry);
      }
    }
    byGroup.values().forEach(output -> output.row = null);
  }

  private void addToAll(Bytes key, Entry entry) throws IOException {
    for (Output output : byGroup.values()) {
      output.add(key, entry);
    }
  }

  private SliceStack read(SliceStack stack) {
    return new SliceStack(
        stack.slices().stream().filter(slice -> filter.wantsGroup(slice.groupId())).toList());
  }

  private static boolean isNew(TableSchema old, int groupId) {
    return old.groups().stream().noneMatch(group -> group.id() == groupId);
  }
}
