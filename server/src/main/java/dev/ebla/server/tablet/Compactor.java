package dev.ebla.server.tablet;

import com.google.common.collect.Iterables;
import dev.ebla.client.EblaException;
import dev.ebla.client.internal.Failures;
import dev.ebla.model.RowRange;
import dev.ebla.model.schema.Family;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.protocol.MetadataRows;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.storage.merge.Compactions;
import dev.ebla.storage.sstable.NewFile;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Merging and major compactions. A tablet's other changes go on while they write. */
public final class Compactor {
  private final TabletHost host;
  private final Supplier<Throttle> throttles;

  public Compactor(TabletHost host, Supplier<Throttle> throttles) {
    this.throttles = throttles;
    this.host = host;
  }

  /** Runs one merging compaction, if one is due. */
  public void merge(OwnedTablet owned, CompactionPolicy policy) throws IOException {
    Tablet tablet = owned.tablet();
    try (Layers layers = tablet.share()) {
      for (LocalityGroup group : tablet.table().schema().groups()) {
        List<Slice> slices = layers.record().stack().ofGroup(group.id());
        List<Slice> inputs = policy.choose(slices, host.store());
        if (!inputs.isEmpty()) {
          rewrite(
              owned,
              tablet.table(),
              inputs,
              Objects.equals(Iterables.getLast(inputs), Iterables.getLast(slices)));
          return;
        }
      }
    }
  }

  /** Flushes, and rewrites each locality group as one SSTable with no tombstones. */
  public void major(OwnedTablet owned) throws IOException {
    long started = host.clock().now();
    Tablet tablet = owned.tablet();
    RowRange range = tablet.record().range();
    TableSchema schema = tablet.table().schema();
    owned.flush();
    Set<String> written = new HashSet<>();
    for (LocalityGroup group : schema.groups()) {
      try (Layers layers = tablet.share()) {
        List<Slice> slices = layers.record().stack().ofGroup(group.id());
        if (!layers.record().range().equals(range)) {
          throw changed(owned);
        }
        if (!slices.isEmpty()) {
          written.add(
              rewrite(owned, tablet.table(), slices, true).orElseThrow(() -> changed(owned)));
        }
      }
    }
    owned.markCompacted(started, schema.families().stream().anyMatch(Compactor::ages), written);
  }

  /** The name given to the output; or nothing, if the inputs changed meanwhile. */
  private Optional<String> rewrite(
      OwnedTablet owned, TableDescriptor table, List<Slice> inputs, boolean includesOldest)
      throws IOException {
    try (FilePins.Pin writing = host.pins().pin(SliceStack.EMPTY)) {
      NewFile file = host.newFile(table.id(), writing);
      long now = host.clock().now();
      Optional<Slice> output =
          Compactions.merge(
              host.store(), table.schema(), inputs, includesOldest, now, file, paceOf(owned));
      return owned.replace(inputs, output) ? Optional.of(file.file()) : Optional.empty();
    }
  }

  /** Also abandons a rewrite whose tablet has left or split. METADATA's is never held back. */
  private Runnable paceOf(OwnedTablet owned) {
    Throttle throttle = throttles.get();
    TabletRecord before = owned.tablet().record();
    return () -> {
      if (owned.isClosed()
          || host.node().isStopping()
          || !owned.tablet().record().range().equals(before.range())) {
        throw changed(owned);
      }
      if (!MetadataRows.isSystem(before.tableId())) {
        throttle.pace();
      }
    };
  }

  /** Whether time alone can collect a family's cells. */
  private static boolean ages(Family family) {
    return !(family.rule() instanceof GcRule.KeepAll
        || family.rule() instanceof GcRule.MaxVersions);
  }

  private static EblaException changed(OwnedTablet owned) {
    return Failures.unavailable(owned.tablet().record() + " changed during its compaction");
  }
}
