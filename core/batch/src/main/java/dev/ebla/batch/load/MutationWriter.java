package dev.ebla.batch.load;

import dev.ebla.model.Mutation;
import dev.ebla.model.RowMutation;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.storage.entry.ColumnFilter;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.entry.RowEdit;
import dev.ebla.storage.memtable.Memtable;
import dev.ebla.storage.merge.Compactions;
import dev.ebla.storage.sstable.SSTableSeries;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
  private final Path localFolder;
  private final Set<String> unstampedFamilies = new HashSet<>();
  private Memtable memtable = new Memtable();
  private SliceStack spilled = SliceStack.EMPTY;
  private @Nullable Scratch scratch;
  private boolean finished;

  /** Spills into the JVM's temporary folder. */
  public MutationWriter(LoadPlan plan, Configuration conf, long memoryBytes) {
    this(plan, conf, memoryBytes, Path.of(System.getProperty("java.io.tmpdir")));
  }

  public MutationWriter(LoadPlan plan, Configuration conf, long memoryBytes, Path localFolder) {
    this.localFolder = localFolder;
    this.plan = plan;
    this.schema = plan.table().schema();
    this.conf = conf;
    this.memoryBytes = memoryBytes;
  }

  /** Mutations of one row apply in the order in which they are added. */
  public void add(RowMutation mutation) throws IOException {
    checkUnfinished();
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
    checkUnfinished();
    finished = true;
    Scratch local = scratch();
    return plan.stage(
        conf,
        (group, output) -> {
          ColumnFilter filter = ColumnFilter.ofGroup(schema, group.id());
          Runs.Merge merge =
              (run, some) ->
                  Compactions.mergeUncommitted(local.store, List.of(), some, filter, run);
          List<Slice> runs =
              Runs.fewEnough(spilled.ofGroup(group.id()), local, schema, group, merge);
          Compactions.mergeUncommitted(local.store, List.of(memtable), runs, filter, output);
        });
  }

  private void checkUnfinished() {
    if (finished) {
      throw new IllegalStateException("a load commits once; begin another for more rows");
    }
  }

  private void checkLoadable(Mutation mutation) {
    if (mutation instanceof Mutation.SetCell set && set.timestamp() == Mutation.SERVER_TIME) {
      unstampedFamilies.add(set.family());
    } else if (mutation instanceof Mutation.DeleteCells cells) {
      GcRule rule = schema.family(cells.family()).rule();
      // Only a server can see which collected versions such a delete would uncover.
      if (cells.from() > 0 && !(rule instanceof GcRule.KeepAll || rule instanceof GcRule.MaxAge)) {
        throw new IllegalArgumentException(
            "a load cannot delete only the newer versions in family '%s', whose rule is %s; delete the column, or write through the client"
                .formatted(cells.family(), rule));
      }
      long lastBound = cells.to() == Long.MAX_VALUE ? cells.from() : cells.to();
      if (lastBound > plan.lease().nowMicros() && unstampedFamilies.contains(cells.family())) {
        throw new IllegalArgumentException(
            "a load cannot tell whether a time range that starts or ends in the future holds its own cells in family '%s'; give them timestamps"
                .formatted(cells.family()));
      }
    }
  }

  private Scratch scratch() throws IOException {
    if (scratch == null) {
      scratch = new Scratch(localFolder, conf);
    }
    return scratch;
  }

  private void spill() throws IOException {
    Scratch local = scratch();
    for (LocalityGroup group : schema.groups()) {
      try (SSTableSeries run = local.newRun(schema, group)) {
        ColumnFilter filter = ColumnFilter.ofGroup(schema, group.id());
        Compactions.mergeUncommitted(local.store, List.of(memtable), List.of(), filter, run);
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
