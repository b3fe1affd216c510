package dev.ebla.server.tablet;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.storage.memtable.Memtable;
import dev.ebla.storage.merge.TabletView;
import dev.ebla.storage.sstable.SSTableStore;

/** A tablet held still for one get or one page of a scan. Its files stay until it is closed. */
public final class Reading implements AutoCloseable {
  /** Equal for two readings only if the row is stored the same in both, under the same rules. */
  public record RowState(Memtable.RowState edits, TabletRecord tablet, TableSchema schema) {}

  private final TableSchema schema;
  private final Layers layers;
  private final long clockMicros;

  Reading(TableSchema schema, Layers layers, long clockMicros) {
    this.schema = schema;
    this.layers = layers;
    this.clockMicros = Math.max(clockMicros, layers.record().overwrittenMicros());
  }

  public RowRange range() {
    return layers.record().range();
  }

  /** Earlier than any overwrite that this reading does not show, and not than one that it does. */
  public long clockMicros() {
    return clockMicros;
  }

  public long overwrittenMicros() {
    return layers.record().overwrittenMicros();
  }

  public RowState stateOf(Bytes row) {
    return new RowState(layers.memtables().get(0).stateOf(row), layers.record(), schema);
  }

  public TabletView view(SSTableStore store) {
    return new TabletView(schema, layers.memtables(), layers.record().stack(), store, clockMicros);
  }

  @Override
  public void close() {
    layers.close();
  }
}
