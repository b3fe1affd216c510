package dev.ebla.storage.sstable;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;

/**
 * The index's entry for a stripe.
 *
 * @param frame where the stripe is, or {@link Extent#NONE} if it is so small that {@code inline}
 *     holds it, which saves a read
 * @param min with {@code max}, bounds on a typed field's values: key bits, or the sortable prefix
 *     of byte strings
 */
record StripeInfo(int track, Extent frame, Bytes inline, long min, long max) {
  boolean isInline() {
    return frame.length() == 0;
  }

  StripeInfo movedBy(long distance) {
    return isInline()
        ? this
        : new StripeInfo(
            track, new Extent(frame.offset() + distance, frame.length()), inline, min, max);
  }

  void writeTo(ByteWriter out) {
    out.writeVarint(track);
    frame.writeTo(out);
    if (isInline()) {
      out.writeBytes(inline);
    }
    out.writeSigned(min).writeVarint(max - min);
  }

  static StripeInfo readFrom(ByteReader in, int tracks) {
    int track = in.readVarint(tracks - 1);
    Extent frame = Extent.readFrom(in);
    Bytes inline = frame.length() == 0 ? in.readBytes() : Bytes.EMPTY;
    long min = in.readSigned();
    return new StripeInfo(track, frame, inline, min, min + in.readVarint());
  }
}
