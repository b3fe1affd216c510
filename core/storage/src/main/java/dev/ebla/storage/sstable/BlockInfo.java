package dev.ebla.storage.sstable;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import java.util.List;

/**
 * The index's entry for a block. A row that spans blocks is the last key of one and the first of
 * the next.
 *
 * @param oldest the lowest timestamp among cells that have their own
 * @param hasUnstamped whether some cell takes the slice's timestamp
 * @param filterEnd where the block's Bloom filter ends among the file's
 * @param stripes the key's stripes, the row times, then the others by family and qualifier
 */
record BlockInfo(
    Bytes firstKey,
    Bytes lastKey,
    int rows,
    long oldest,
    boolean hasUnstamped,
    int filterEnd,
    List<StripeInfo> stripes) {

  static final int MAX_ROWS = 4096;

  long storedBytes() {
    long bytes = 0;
    for (StripeInfo stripe : stripes) {
      bytes += stripe.frame().length() + stripe.inline().size();
    }
    return bytes;
  }

  BlockInfo withStripes(List<StripeInfo> moved) {
    return new BlockInfo(firstKey, lastKey, rows, oldest, hasUnstamped, filterEnd, moved);
  }

  void writeTo(ByteWriter out) {
    out.writeBytes(firstKey).writeBytes(lastKey).writeVarint(rows);
    out.writeVarint(oldest).writeBoolean(hasUnstamped).writeVarint(filterEnd);
    out.writeVarint(stripes.size());
    stripes.forEach(stripe -> stripe.writeTo(out));
  }

  static BlockInfo readFrom(ByteReader in, int tracks) {
    return new BlockInfo(
        in.readBytes(),
        in.readBytes(),
        in.readVarint(MAX_ROWS),
        in.readVarint(),
        in.readBoolean(),
        in.readInt(),
        in.readList(() -> StripeInfo.readFrom(in, tracks)));
  }
}
