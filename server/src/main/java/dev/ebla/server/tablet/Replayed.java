package dev.ebla.server.tablet;

import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.storage.commitlog.LogRecord;
import dev.ebla.storage.memtable.Memtable;
import dev.ebla.storage.merge.Compactions;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * A tablet that is about to be claimed, with what has been replayed for it. The last owner may have
 * had more memory than this server can spare, so the edits go to SSTables as they come. Closing it
 * lets go of the files.
 */
public final class Replayed implements AutoCloseable {
  private final TabletHost host;
  private final TableDescriptor table;
  private final TabletRecord record;
  private final long limit;
  private final FilePins.Pin files;
  private SliceStack stack;
  private Memtable memtable = new Memtable();

  /** Holds about {@code limit} bytes in memory at most. */
  public Replayed(TabletHost host, TableDescriptor table, TabletRecord record, long limit) {
    this.host = host;
    this.table = table;
    this.record = record;
    this.limit = limit;
    this.stack = record.stack();
    this.files = host.pins().pin(stack);
  }

  public TableDescriptor table() {
    return table;
  }

  /** As the master read it. */
  public TabletRecord record() {
    return record;
  }

  /** The edits of each row must come in the log's order. */
  public void apply(LogRecord logged) {
    host.clock().advanceTo(logged.clockMicros());
    memtable.apply(logged.edit());
    if (memtable.bytes() > limit) {
      try {
        flush();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public long unflushedBytes() {
    return memtable.bytes();
  }

  /** Returns the record's stack, under every edit so far. */
  SliceStack flush() throws IOException {
    if (!memtable.isEmpty()) {
      stack =
          stack.push(
              Compactions.flush(
                  host.store(), table.schema(), memtable, () -> host.newFile(table.id(), files)));
      memtable = new Memtable();
    }
    return stack;
  }

  @Override
  public void close() {
    files.close();
  }
}
