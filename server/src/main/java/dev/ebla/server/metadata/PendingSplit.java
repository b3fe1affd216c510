package dev.ebla.server.metadata;

import dev.ebla.model.Bytes;
import dev.ebla.model.Limits;
import dev.ebla.model.RowRange;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.tablet.SliceStack;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;

/**
 * The pieces that a committed split cut from the front of a tablet, until each has its own row.
 *
 * @param stack the tablet's before the split
 */
public record PendingSplit(List<RowRange> pieces, SliceStack stack) {
  /** A boundary has to fit in the key of a METADATA row. */
  public static final int MAX_KEY_BYTES = Limits.ROW_KEY_BYTES - 16;

  public PendingSplit {
    pieces = List.copyOf(pieces);
  }

  /** Cuts a range at those of {@code keys} that lie inside it. */
  public static List<RowRange> cut(RowRange range, Collection<Bytes> keys) {
    List<RowRange> pieces = new ArrayList<>();
    Bytes start = range.start();
    for (Bytes key : new TreeSet<>(keys).tailSet(start, false)) {
      if (range.contains(key)) {
        pieces.add(new RowRange(start, key));
        start = key;
      }
    }
    pieces.add(new RowRange(start, range.end()));
    return pieces;
  }

  void writeTo(ByteWriter out) {
    out.writeVarint(pieces.size());
    pieces.forEach(out::writeRange);
    stack.writeTo(out);
  }

  static PendingSplit readFrom(ByteReader in) {
    return new PendingSplit(in.readList(in::readRange), SliceStack.readFrom(in));
  }
}
