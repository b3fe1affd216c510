package dev.ebla.clicks.summary;

import dev.ebla.clicks.session.Click;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import java.util.Arrays;

/** The counts of one site and day, over some of its sessions. Tallies merge in any order. */
final class Tally {
  private long sessions;
  private long hits;
  private long bytes;

  /** Visitor ids, some perhaps twice: sorting now and then takes a fifth of a set's memory. */
  private long[] visitors = new long[4];

  private int visitorCount;

  void addSession() {
    sessions++;
  }

  void addClick(Click click) {
    hits++;
    bytes = Math.addExact(bytes, click.bytes());
  }

  void addVisitor(long id) {
    if (visitorCount == visitors.length) {
      dropRepeatedVisitors();
      visitors = Arrays.copyOf(visitors, Math.max(visitors.length, 2 * visitorCount));
    }
    visitors[visitorCount++] = id;
  }

  /** The form in which a tally crosses an engine's shuffle. */
  byte[] toBytes() {
    dropRepeatedVisitors();
    ByteWriter out = new ByteWriter();
    out.writeVarint(sessions).writeVarint(hits).writeVarint(bytes).writeVarint(visitorCount);
    for (int i = 0; i < visitorCount; i++) {
      out.writeFixed(visitors[i], Long.BYTES);
    }
    return out.toArray();
  }

  /** Merges the tallies of one site and day. */
  static DaySummary summarize(SiteDay key, Iterable<byte[]> tallies) {
    Tally sum = new Tally();
    for (byte[] tally : tallies) {
      ByteReader in = new ByteReader(tally);
      sum.sessions += in.readVarint();
      sum.hits += in.readVarint();
      sum.bytes = Math.addExact(sum.bytes, in.readVarint());
      for (int left = in.readCount(); left > 0; left--) {
        sum.addVisitor(in.readFixed(Long.BYTES));
      }
    }
    sum.dropRepeatedVisitors();
    return new DaySummary(
        key.site(), key.day(), sum.sessions, sum.visitorCount, sum.hits, sum.bytes);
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
