package dev.ebla.server.serving;

import dev.ebla.client.internal.Failures;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.protocol.MetadataRows;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.TabletId;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.server.tablet.OwnedTablet;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** The tablets that a server owns. */
final class Tablets {
  /** By the keys of their METADATA rows, which splits and merges do not change. */
  private final ConcurrentNavigableMap<Bytes, OwnedTablet> byKey = new ConcurrentSkipListMap<>();

  void add(OwnedTablet owned) {
    byKey.put(owned.tablet().record().key(), owned);
  }

  Collection<OwnedTablet> all() {
    return byKey.values();
  }

  boolean contains(Bytes key) {
    return byKey.containsKey(key);
  }

  /** Throws UNAVAILABLE if the row is not served here. */
  OwnedTablet holding(long tableId, Bytes row) {
    Map.Entry<Bytes, OwnedTablet> next = byKey.higherEntry(MetadataRows.tabletKey(tableId, row));
    if (next != null) {
      TabletRecord record = next.getValue().tablet().record();
      if (record.tableId() == tableId && record.range().contains(row)) {
        next.getValue().countRequest();
        return next.getValue();
      }
    }
    throw Failures.unavailable("the tablet is not on this server");
  }

  /** Throws UNAVAILABLE unless a tablet here has exactly this range. */
  OwnedTablet named(TabletId id) {
    RowRange range = Packing.reader(id.getRange()).readRange();
    OwnedTablet owned = holding(id.getTableId(), range.start());
    if (!owned.tablet().record().range().equals(range)) {
      throw Failures.unavailable("tablet " + range + " has been split or merged");
    }
    return owned;
  }

  TabletRecord release(OwnedTablet owned) throws IOException {
    TabletRecord released = owned.release();
    byKey.remove(released.key(), owned);
    return released;
  }

  void surrender(OwnedTablet owned) throws IOException {
    owned.surrender();
    byKey.remove(owned.tablet().record().key(), owned);
  }
}
