package dev.ebla.clicks.ingest;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import dev.ebla.clicks.ClicksException;
import dev.ebla.clicks.session.Hit;
import java.io.Serializable;
import java.util.BitSet;
import java.util.Collection;
import java.util.Objects;

/**
 * A few bits for each hit of one log, to tell the hits that were ingested before from new ones that
 * only look the same. One hit cannot tell: a browser may ask twice in a second, and rotation may
 * put the two lines in two files. Its neighbours in the log can.
 */
final class LogTrace implements Serializable {
  private static final long serialVersionUID = 1;

  /** A stretch of known hits is no accident once it has this many turns. */
  private static final int TURNS_OF_AN_OVERLAP = 5;

  private static final int RECENT_TURNS = 16;

  /**
   * The hits whose visitor and request are those of no recent turn. Monitors soon repeat theirs.
   */
  private final BitSet turns = new BitSet();

  private final int[] recent = new int[RECENT_TURNS];
  private int oldest;
  private long opening;
  private int hits;

  /** Takes the log's next hit. */
  Sighting add(Hit hit, int source) {
    if (hits == Integer.MAX_VALUE) {
      throw new ClicksException("a log has more than %,d hits; split it".formatted(hits));
    }
    Sighting sighting = Sighting.of(hit, source, hits);
    if (hits == 0) {
      opening =
          Hashing.farmHashFingerprint64()
              .hashBytes(sighting.bytes(), 0, sighting.hitLength())
              .asLong();
    }
    int asked = Objects.hash(hit.visitor(), hit.click().request());
    if (!Ints.contains(recent, asked)) {
      turns.set(hits, hits > 0);
      recent[oldest] = asked;
      oldest = (oldest + 1) % RECENT_TURNS;
    }
    hits++;
    return sighting;
  }

  LogShape shape() {
    return new LogShape(opening, hits);
  }

  /**
   * The positions of the hits that were ingested before.
   *
   * @param known the positions of the hits that have an identical one, stored or in an earlier log
   * @param earlier the lengths of the earlier logs that opened with the same hit as this one
   */
  BitSet repeats(BitSet known, Collection<Integer> earlier) {
    int knownPrefix = known.nextClearBit(0);
    if (knownPrefix == hits && (!earlier.isEmpty() || !turns.isEmpty())) {
      return known;
    }
    BitSet repeats = new BitSet();
    int grownFrom = earlier.stream().filter(n -> n <= knownPrefix).reduce(0, Math::max);
    repeats.set(0, grownFrom);
    for (int from = known.nextSetBit(grownFrom); from >= 0; ) {
      int to = known.nextClearBit(from);
      if (turns.get(from + 1, to).cardinality() >= TURNS_OF_AN_OVERLAP) {
        repeats.set(from, to);
      }
      from = known.nextSetBit(to);
    }
    return repeats;
  }
}
