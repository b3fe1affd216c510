package dev.ebla.batch.read;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.storage.manifest.Manifest;
import dev.ebla.storage.sstable.SSTableStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Cuts big tablets and packs small ones, without mixing hosts. */
final class SplitPlanner {
  /** Below this, starting a task costs more than the reading that it would share. */
  private static final long SMALLEST_WORTHWHILE = 4 << 20;

  /** A tablet only a little over the target is not worth opening its files to cut. */
  private static final double SLACK = 1.5;

  record Share(String host, long bytes, List<Split.Piece> pieces) {}

  private final SSTableStore store;
  private final Manifest manifest;
  private final RowSet rows;
  private final Access access;

  /** Cutting a tablet takes its files' indexes. */
  interface Access {
    boolean mayRead(SliceStack stack) throws IOException;
  }

  SplitPlanner(SSTableStore store, Manifest manifest, RowSet rows, Access access) {
    this.access = access;
    this.store = store;
    this.manifest = manifest;
    this.rows = rows;
  }

  List<Share> plan(int tasks, long maxBytes) throws IOException {

    List<Share> tablets = new ArrayList<>();
    for (Manifest.Tablet tablet : manifest.tablets()) {
      RowSet wanted = rows.intersect(tablet.range());
      SliceStack stack = wanted.isEmpty() ? SliceStack.EMPTY : tablet.stack().clip(wanted.span());
      if (!stack.isEmpty()) {
        long wholeFiles = stack.slices().stream().mapToLong(Slice::fileBytes).sum();
        tablets.add(new Share(tablet.host(), wholeFiles, List.of(new Split.Piece(wanted, stack))));
      }
    }
    long total = tablets.stream().mapToLong(Share::bytes).sum();
    long target = Math.min(maxBytes, Math.max(SMALLEST_WORTHWHILE, total / tasks));
    List<Share> shares = new ArrayList<>();
    for (Share tablet : tablets) {
      boolean cuts =
          tablet.bytes() > target * SLACK && access.mayRead(tablet.pieces().get(0).stack());
      for (Share part : cuts ? cut(tablet, target) : List.of(tablet)) {
        pack(shares, part, target);
      }
    }
    return shares;
  }

  private List<Share> cut(Share tablet, long target) throws IOException {
    Split.Piece whole = tablet.pieces().get(0);
    RowRange span = whole.rows().span();
    List<Bytes> keys = store.splitKeys(whole.stack(), span, target);
    List<Share> parts = new ArrayList<>();
    for (int i = 0; i <= keys.size(); i++) {
      RowRange range =
          new RowRange(
              i == 0 ? span.start() : keys.get(i - 1), i < keys.size() ? keys.get(i) : span.end());
      Split.Piece piece = new Split.Piece(whole.rows().intersect(range), whole.stack().clip(range));
      if (!piece.rows().isEmpty()) {
        long bytes = store.bytesIn(piece.stack(), piece.rows());
        parts.add(new Share(tablet.host(), Math.max(1, bytes), List.of(piece)));
      }
    }
    return parts;
  }

  private static void pack(List<Share> shares, Share next, long target) {
    Share last = shares.isEmpty() ? null : shares.getLast();
    if (last != null && last.host().equals(next.host()) && last.bytes() + next.bytes() <= target) {
      last.pieces().addAll(next.pieces());
      shares.set(
          shares.size() - 1, new Share(last.host(), last.bytes() + next.bytes(), last.pieces()));
    } else {
      shares.add(new Share(next.host(), next.bytes(), new ArrayList<>(next.pieces())));
    }
  }
}
