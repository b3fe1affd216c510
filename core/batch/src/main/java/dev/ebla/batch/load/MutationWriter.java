package dev.ebla.batch.load;

import dev.ebla.model.Mutation;
import dev.ebla.model.RowMutation;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.storage.FileSystems;
import dev.ebla.storage.entry.ColumnFilter;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.entry.RowEdit;
import dev.ebla.storage.memtable.Memtable;
import dev.ebla.storage.merge.Compactions;
import dev.ebla.storage.sstable.SSTableSeries;
import dev.ebla.storage.sstable.SSTableStore;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** One task's part of a load: sorts mutations in bounded memory, and stages them as SSTables. */
public final class MutationWriter implements Closeable {
  public static final long DEFAULT_MEMORY =
      Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 8);

  private final LoadPlan plan;
  private final TableSchema schema;
  private final Configuration conf;
  private final long memoryBytes;
  private Memtable memtable = new Memtable();
  private SliceStack spilled = SliceStack.EMPTY;
  private @Nullable Scratch scratch;

  public MutationWriter(LoadPlan plan, Configuration conf, long memoryBytes) {
    this.plan = plan;
    this.schema = plan.table().schema();
    this.conf = conf;
    this.memoryBytes = memoryBytes;
  }

  /** Mutations of one row apply in the order in which they are added. */
  public void add(RowMutation mutation) throws IOException {
    if (plan.alreadyCommitted()) {
      return;
    }
    plan.lease().keep();
    mutation.mutations().forEach(this::checkLoadable);
    memtable.apply(RowEdit.of(schema, mutation, Entry.UNSTAMPED));
    if (memtable.bytes() >= memoryBytes) {
      spill();
    }
  }

  /** Returns the staged slices, no two of which share a row of one locality group. */
  public List<Slice> finish() throws IOException {
    org.apache.hadoop.fs.Path root = new org.apache.hadoop.fs.Path(plan.root());
    List<Slice> staged = new ArrayList<>();
    try (SSTableStore store = new SSTableStore(FileSystems.shared(plan.root(), conf), root, 0)) {
      for (LocalityGroup group : schema.groups()) {
        SSTableStore source = scratch == null ? store : scratch.store;
        ColumnFilter filter = ColumnFilter.ofGroup(schema, group.id());
        List<Slice> runs = spilled.ofGroup(group.id());
        if (scratch != null) {
          Runs.Merge merge =
              (output, some) ->
                  Compactions.mergeUncommitted(source, List.of(), some, filter, output);
          runs = Runs.fewEnough(runs, scratch, schema, group, merge);
        }
        try (SSTableSeries output = new SSTableSeries(store, schema, group, plan::fileFor)) {
          Compactions.mergeUncommitted(source, List.of(memtable), runs, filter, output);
          staged.addAll(output.finish());
        }
      }
    }
    return staged;
  }

  /** Only a server can see which collected versions such a delete would uncover. */
  private void checkLoadable(Mutation mutation) {
    if (mutation instanceof Mutation.DeleteCells cells && cells.from() > 0) {
      GcRule rule = schema.family(cells.family()).rule();
      if (!(rule instanceof GcRule.KeepAll || rule instanceof GcRule.MaxAge)) {
        throw new IllegalArgumentException(
            "a load cannot delete only the newer versions in family '%s', whose rule is %s; delete the column, or write through the client"
                .formatted(cells.family(), rule));
      }
    }
  }

  private void spill() throws IOException {
    if (scratch == null) {
      scratch = new Scratch(Path.of(System.getProperty("java.io.tmpdir")), conf);
    }
    for (LocalityGroup group : schema.groups()) {
      try (SSTableSeries run = scratch.newRun(schema, group)) {
        ColumnFilter filter = ColumnFilter.ofGroup(schema, group.id());
        Compactions.mergeUncommitted(scratch.store, List.of(memtable), List.of(), filter, run);
        spilled = spilled.push(run.finish());
      }
    }
    memtable = new Memtable();
  }

  @Override
  public void close() throws IOException {
    if (scratch != null) {
      scratch.close();
      scratch = null;
    }
  }
}
