package dev.ebla.server.tablet;

import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.storage.memtable.Memtable;
import java.util.List;

/**
 * What a tablet consists of at one moment. A reader takes all of it at once, so that a flush or a
 * load never shows in one locality group and not in another.
 *
 * @param memtables the one that takes writes, then the one being flushed, if any
 * @param pin keeps the stack's files; closing the layers lets go of it
 */
record Layers(TabletRecord record, List<Memtable> memtables, FilePins.Pin pin)
    implements AutoCloseable {
  @Override
  public void close() {
    pin.close();
  }
}
