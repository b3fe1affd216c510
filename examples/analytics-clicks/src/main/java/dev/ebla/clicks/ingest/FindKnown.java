package dev.ebla.clicks.ingest;

import dev.ebla.clicks.engine.Step;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Marks, for each log, the positions of the hits that an earlier source has too. */
record FindKnown(Share share, int logs) implements Step<BitSet[]> {
  @Override
  public BitSet[] run(Configuration hadoop, DoubleConsumer done) throws IOException {
    BitSet[] known = new BitSet[logs];
    Arrays.setAll(known, log -> new BitSet());
    share.forEachInOrder(
        hadoop,
        done,
        new Share.Action() {
          private @Nullable Sighting first;

          @Override
          public void accept(Sighting sighting) {
            if (first == null || !sighting.isSameHit(first)) {
              first = sighting;
            } else if (sighting.source() != first.source()) {
              known[sighting.source() - 1].set(sighting.position());
            }
          }
        });
    return known;
  }
}
