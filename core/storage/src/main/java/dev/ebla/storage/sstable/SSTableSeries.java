package dev.ebla.storage.sstable;

import dev.ebla.model.Bytes;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.vector.Picks;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes sorted rows into as many SSTables as a plan asks for, and into none if there are no rows.
 * Closing it before {@link #finish} removes the file that is being written.
 */
public final class SSTableSeries implements Closeable {
  /**
   * A file to write.
   *
   * @param end the first key that belongs in a later file; null for none
   * @param bytes the size at which a later file takes over
   * @param durable whether to sync it; a scratch file needs no sync
   */
  public record Target(NewFile file, @Nullable Bytes end, long bytes, boolean durable) {
    public static Target single(NewFile file, boolean durable) {
      return new Target(file, null, Long.MAX_VALUE, durable);
    }
  }

  /** Chooses the file that starts with a row. */
  @FunctionalInterface
  public interface Plan {
    Target startingAt(Bytes row);
  }

  private record Open(Target target, SSTableOutput output) {}

  private final SSTableStore store;
  private final TableSchema schema;
  private final LocalityGroup group;
  private final Plan plan;
  private final List<Slice> finished = new ArrayList<>();
  private @Nullable Open open;

  public SSTableSeries(SSTableStore store, TableSchema schema, LocalityGroup group, Plan plan) {
    this.store = store;
    this.schema = schema;
    this.group = group;
    this.plan = plan;
  }

  /** Adds the first {@code count} picks, as {@link SSTableWriter#addRows} does. */
  public void addRows(List<Field.Column> columns, Picks picks, int count) throws IOException {
    int from = 0;
    while (from < count) {
      SSTableWriter writer = writerFor(picks.key(from));
      int to = picks.lowerBound(from, count, Objects.requireNonNull(open).target().end());
      writer.addRows(columns, picks, from, to);
      from = to;
    }
  }

  /** The writer for the next row. */
  public SSTableWriter writerFor(Bytes row) throws IOException {
    if (open != null) {
      Bytes end = open.target().end();
      if ((end != null && end.compareTo(row) <= 0)
          || open.output().writer().bytes() >= open.target().bytes()) {
        finishFile();
      }
    }
    if (open == null) {
      Target target = plan.startingAt(row);
      open = new Open(target, store.create(target.file(), schema, group));
    }
    return open.output().writer();
  }

  /** A slice for each file, in key order. */
  public List<Slice> finish() throws IOException {
    if (open != null) {
      finishFile();
    }
    return finished;
  }

  private void finishFile() throws IOException {
    Open current = Objects.requireNonNull(open);
    finished.add(current.output().finish(current.target().durable()));
    open = null;
  }

  @Override
  public void close() throws IOException {
    if (open != null) {
      open.output().close();
    }
  }
}
