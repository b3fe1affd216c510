package dev.ebla.storage.encoding;

import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import java.util.Arrays;

/**
 * Bentley and McIlroy's compression of long common strings, however far apart. It remembers the
 * fingerprint of every aligned stretch of {@link #STRETCH} bytes, and so finds all repeats of twice
 * that length, but for collisions, in one pass.
 *
 * <pre>
 * repeated: varint count, that many literal bytes, varint length, and unless 0, varint distance back
 * </pre>
 */
final class LongMatches {
  private static final int STRETCH = 32;
  private static final int BASE = 0x01000193;
  private static final int LEAVING_FACTOR = leavingFactor();

  private LongMatches() {}

  static ByteWriter encode(byte[] data, int size) {
    ByteWriter out = new ByteWriter(size / 2);
    int tableBits = Integer.SIZE - Integer.numberOfLeadingZeros(size / STRETCH) + 2;
    int[] ends = new int[1 << tableBits];
    int written = 0;
    int fingerprint = 0;
    for (int end = 1; end <= size; end++) {
      int start = end - STRETCH;
      fingerprint =
          fingerprint * BASE + data[end - 1] - (start > 0 ? data[start - 1] * LEAVING_FACTOR : 0);
      int slot = (fingerprint * 0x9E3779B1) >>> (Integer.SIZE - tableBits);
      int earlier = start >= written ? ends[slot] : 0;
      if (earlier > 0 && Arrays.equals(data, earlier - STRETCH, earlier, data, start, end)) {
        int distance = end - earlier;
        while (start > written
            && start > distance
            && data[start - 1] == data[start - 1 - distance]) {
          start--;
        }
        int further = Arrays.mismatch(data, earlier, size - distance, data, end, size);
        int matchEnd = further < 0 ? size : end + further;
        out.writeVarint(start - written).writeRaw(data, written, start - written);
        out.writeVarint(matchEnd - start).writeVarint(distance);
        written = matchEnd;
      }
      if (end % STRETCH == 0) {
        ends[slot] = end;
      }
    }
    return out.writeVarint(size - written).writeRaw(data, written, size - written).writeVarint(0);
  }

  /** Returns how many bytes of {@code into} it filled. */
  static int decode(ByteReader in, byte[] into) {
    int size = 0;
    while (in.remaining() > 0) {
      int literals = in.readVarint(into.length - size);
      System.arraycopy(in.array(), in.skip(literals), into, size, literals);
      size += literals;
      int end = size + in.readVarint(into.length - size);
      int source = end == size ? 0 : size - in.readVarint(size);
      if (source == size && end > size) {
        throw new CorruptDataException("a match copies from itself");
      }
      // A match may overlap its source, which then repeats.
      while (size < end) {
        int count = Math.min(end - size, size - source);
        System.arraycopy(into, source, into, size, count);
        size += count;
      }
    }
    return size;
  }

  private static int leavingFactor() {
    int power = 1;
    for (int i = 0; i < STRETCH; i++) {
      power *= BASE;
    }
    return power;
  }
}
