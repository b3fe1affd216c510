package dev.ebla.clicks.summary;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/** The counts of one site and day, over some of its sessions. Tallies merge in any order. */
@SuppressWarnings("EnumOrdinal") // The array is added to for every hit, and is never stored.
final class Tally {
  private final long[] measures = new long[Measure.values().length];
  private final Map<Ranking, Map<String, Long>> names = new EnumMap<>(Ranking.class);
  private final SortedSet<Bytes> carried = new TreeSet<>();

  /**
   * Hosts whose pages asked for the site's assets. The first is the site's own, if it has no name.
   */
  private final Map<String, Long> embedders = new HashMap<>();

  /** Visitor ids, some perhaps twice: sorting now and then takes a fifth of a set's memory. */
  private long[] visitors = new long[4];

  private int visitorCount;

  static Tally merge(Iterable<byte[]> tallies) {
    Tally sum = new Tally();
    for (byte[] tally : tallies) {
      ByteReader in = new ByteReader(tally);
      for (Measure measure : Measure.values()) {
        sum.add(measure, in.readVarint());
      }
      for (Ranking ranking : Ranking.values()) {
        for (int left = in.readCount(); left > 0; left--) {
          sum.add(ranking, in.readString(), in.readVarint());
        }
      }
      for (int left = in.readCount(); left > 0; left--) {
        sum.addEmbedder(in.readString(), in.readVarint());
      }
      sum.carried.addAll(in.readList(in::readBytes));
      for (int left = in.readCount(); left > 0; left--) {
        sum.addVisitor(in.readFixed(Long.BYTES));
      }
    }
    return sum;
  }

  void add(Measure measure, long amount) {
    measures[measure.ordinal()] = Math.addExact(measures[measure.ordinal()], amount);
  }

  /** Returns whether the name is new. */
  boolean add(Ranking ranking, String name, long count) {
    return counts(ranking).merge(name, count, Long::sum) == count;
  }

  /** Returns whether the host is new. */
  boolean addEmbedder(String host, long count) {
    return embedders.merge(host, count, Long::sum) == count;
  }

  void addVisitor(long id) {
    if (visitorCount == visitors.length) {
      dropRepeatedVisitors();
      visitors = Arrays.copyOf(visitors, Math.max(visitors.length, 2 * visitorCount));
    }
    visitors[visitorCount++] = id;
  }

  /** Notes the row of a session that began too long before the day to be found by its start. */
  void carry(Bytes session) {
    carried.add(session);
  }

  List<Bytes> carried() {
    return List.copyOf(carried);
  }

  /** The form in which a tally crosses an engine's shuffle. */
  byte[] toBytes() {
    dropRepeatedVisitors();
    ByteWriter out = new ByteWriter();
    Arrays.stream(measures).forEach(out::writeVarint);
    for (Ranking ranking : Ranking.values()) {
      write(counts(ranking), out);
    }
    write(embedders, out);
    out.writeVarint(carried.size());
    carried.forEach(out::writeBytes);
    out.writeVarint(visitorCount);
    for (int i = 0; i < visitorCount; i++) {
      out.writeFixed(visitors[i], Long.BYTES);
    }
    return out.toArray();
  }

  DaySummary summary(SiteDay key) {
    dropRepeatedVisitors();
    Map<Measure, Long> totals = new EnumMap<>(Measure.class);
    for (Measure measure : Measure.values()) {
      totals.put(measure, measure == Measure.VISITORS ? visitorCount : measures[measure.ordinal()]);
    }
    Ranking.top(embedders, 1).forEach(own -> counts(Ranking.TOP_REFERRERS).remove(own.name()));
    Map<Ranking, List<Ranking.Count>> tops = new EnumMap<>(Ranking.class);
    for (Ranking ranking : Ranking.values()) {
      tops.put(ranking, Ranking.top(counts(ranking), Ranking.LENGTH));
    }
    return new DaySummary(key.site(), key.day(), totals, tops);
  }

  private static void write(Map<String, Long> counts, ByteWriter out) {
    out.writeVarint(counts.size());
    counts.forEach((name, count) -> out.writeString(name).writeVarint(count));
  }

  private Map<String, Long> counts(Ranking ranking) {
    return names.computeIfAbsent(ranking, absent -> new HashMap<>());
  }

  private void dropRepeatedVisitors() {
    Arrays.sort(visitors, 0, visitorCount);
    int distinct = 0;
    for (int i = 0; i < visitorCount; i++) {
      if (i == 0 || visitors[i] != visitors[i - 1]) {
        visitors[distinct++] = visitors[i];
      }
    }
    visitorCount = distinct;
  }
}
