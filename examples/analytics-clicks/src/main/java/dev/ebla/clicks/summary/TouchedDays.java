package dev.ebla.clicks.summary;

import dev.ebla.batch.changes.ChangeReader;
import dev.ebla.batch.changes.ChangeSplit;
import dev.ebla.clicks.engine.Step;
import dev.ebla.clicks.session.RawClicks;
import dev.ebla.clicks.session.SessionKey;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowChange;
import dev.ebla.model.Selection;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The days on which changed sessions have or had hits.
 *
 * @param carried the changed sessions that one of those days would not find by their start
 */
record TouchedDays(Set<SiteDay> days, Set<Bytes> carried) implements Serializable {
  TouchedDays() {
    this(new HashSet<>(), new HashSet<>());
  }

  static Step<TouchedDays> in(ChangeSplit split) {
    byte[] packed = split.encode();
    return (hadoop, done) -> {
      try (ChangeReader changes =
          new ChangeReader(ChangeSplit.decode(packed), hadoop, Selection.NEWEST)) {
        return read(changes);
      }
    };
  }

  void addAll(TouchedDays other) {
    days.addAll(other.days);
    carried.addAll(other.carried);
  }

  private static TouchedDays read(ChangeReader changes) throws IOException {
    TouchedDays touched = new TouchedDays();
    for (RowChange change = changes.next(); change != null; change = changes.next()) {
      touched.add(change.before());
      touched.add(change.after());
    }
    return touched;
  }

  private void add(@Nullable Row session) {
    if (session == null) {
      return;
    }
    SessionKey key = RawClicks.key(session.key());
    long end = Math.max(key.start(), RawClicks.end(session));
    for (SiteDay day = SiteDay.at(key.site(), key.start());
        day.firstSecond() <= end;
        day = new SiteDay(day.site(), day.day().plusDays(1))) {
      days.add(day);
      if (Plan.isCarried(key, day)) {
        carried.add(session.key());
      }
    }
  }
}
