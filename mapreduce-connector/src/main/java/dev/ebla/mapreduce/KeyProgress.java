package dev.ebla.mapreduce;

import dev.ebla.batch.read.PieceReader;
import dev.ebla.batch.read.Split;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.storage.sstable.SSTableStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/**
 * How far into a split a key lies, by stored bytes. Speculation goes by progress, so it must rise
 * evenly however the keys are spread and however few columns are read.
 */
final class KeyProgress {
  private static final int STEPS = 100;

  private final List<Bytes> milestones = new ArrayList<>();
  private int passed;

  KeyProgress(Split split, Configuration conf) throws IOException {
    long step = Math.max(1, split.bytes() / STEPS);
    try (PieceReader reader = PieceReader.of(conf, split)) {
      Optional<SSTableStore> files = reader.store();
      for (Split.Piece piece : split.pieces()) {
        RowRange span = piece.rows().span();
        milestones.add(span.start());
        if (files.isPresent()) {
          milestones.addAll(files.get().splitKeys(piece.stack(), span, step));
          reader.endScans();
        }
      }
    }
  }

  /** From 0 up to, not including, 1. Keys come in order. */
  float at(Bytes key) {
    while (passed + 1 < milestones.size() && milestones.get(passed + 1).compareTo(key) <= 0) {
      passed++;
    }
    return (float) passed / milestones.size();
  }
}
