package dev.ebla.clicks.summary;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.ebla.batch.changes.ChangeReader;
import dev.ebla.batch.changes.ChangeSplit;
import dev.ebla.clicks.engine.Step;
import dev.ebla.clicks.session.PackedClicks;
import dev.ebla.clicks.session.RawClicks;
import dev.ebla.clicks.session.SessionKey;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowChange;
import dev.ebla.model.Selection;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The days on which changed sessions start, or on which their hits differ.
 *
 * @param carried the changed sessions that one of those days would not find by their start
 */
record TouchedDays(Set<SiteDay> days, Set<Bytes> carried) implements Serializable {
  /** All that a summary depends on, and the end, which saves reading most sessions' clicks. */
  private static final Selection COLUMNS =
      RawClicks.only(RawClicks.END, RawClicks.USER_AGENT, RawClicks.CLICKS);

  TouchedDays() {
    this(new HashSet<>(), new HashSet<>());
  }

  static Step<TouchedDays> in(ChangeSplit split) {
    byte[] packed = split.encode();
    return (hadoop, done) -> {
      try (ChangeReader changes = new ChangeReader(ChangeSplit.decode(packed), hadoop, COLUMNS)) {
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
      touched.add(change);
    }
    return touched;
  }

  /** A monitor's session may last for years, so its days with the same hits are left alone. */
  private void add(RowChange change) {
    Row before = change.before();
    Row after = change.after();
    Row session = Objects.requireNonNull(after == null ? before : after);
    SessionKey key = RawClicks.key(session.key());
    SiteDay first = SiteDay.at(key.site(), key.start());
    days.add(first);
    if (endsOn(first, before) && endsOn(first, after)) {
      return;
    }
    Set<Map.Entry<SiteDay, HashCode>> differing =
        Sets.symmetricDifference(digests(key, before).entrySet(), digests(key, after).entrySet());
    for (Map.Entry<SiteDay, HashCode> day : differing) {
      days.add(day.getKey());
      if (Plan.isCarried(key, day.getKey())) {
        carried.add(session.key());
      }
    }
  }

  private static boolean endsOn(SiteDay day, @Nullable Row session) {
    return session == null || RawClicks.end(session) < day.firstSecond() + SiteDay.SECONDS;
  }

  private static Map<SiteDay, HashCode> digests(SessionKey key, @Nullable Row session) {
    Map<SiteDay, Hasher> hashers = new HashMap<>();
    if (session != null) {
      PackedClicks.forEach(
          RawClicks.clicks(session),
          key.start(),
          click ->
              hashers
                  .computeIfAbsent(
                      SiteDay.at(key.site(), click.time()), _ -> Hashing.murmur3_128().newHasher())
                  .putUnencodedChars(click.toString()));
    }
    return Map.copyOf(Maps.transformValues(hashers, Hasher::hash));
  }
}
