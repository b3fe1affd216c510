package dev.ebla.storage.vector;

import dev.ebla.model.Bytes;
import java.io.Serializable;
import java.util.Arrays;

/**
 * Byte strings side by side: string {@code i} lies from {@code offsets[i]} to {@code offsets[i +
 * 1]}.
 */
public final class Strings implements Serializable {
  private static final long serialVersionUID = 1;

  public static final Strings EMPTY = new Strings(new byte[0], new int[1], 0);

  private final byte[] data;
  private final int[] offsets;
  private final int count;

  public Strings(byte[] data, int[] offsets, int count) {
    this.data = data;
    this.offsets = offsets;
    this.count = count;
  }

  public byte[] data() {
    return data;
  }

  public int count() {
    return count;
  }

  public int offset(int i) {
    return offsets[i];
  }

  public int length(int i) {
    return offsets[i + 1] - offsets[i];
  }

  public Bytes get(int i) {
    return Bytes.copyOf(data, offsets[i], length(i));
  }

  /**
   * The eight bytes of string {@code i} from {@code skip} on, padded with zeros, in signed order.
   */
  public long prefix(int i, int skip) {
    return Words.sortablePrefix(data, offsets[i] + skip, length(i) - skip);
  }

  public int compare(int i, Strings other, int j) {
    return Arrays.compareUnsigned(
        data, offsets[i], offsets[i + 1], other.data, other.offsets[j], other.offsets[j + 1]);
  }

  /**
   * Among sorted strings, the first position from {@code from} on that is not below {@code key}.
   */
  public int lowerBound(int from, Bytes key) {
    byte[] wanted = key.sharedArray();
    int low = from;
    int high = count;
    while (low < high) {
      int mid = (low + high) >>> 1;
      if (Arrays.compareUnsigned(data, offsets[mid], offsets[mid + 1], wanted, 0, wanted.length)
          < 0) {
        low = mid + 1;
      } else {
        high = mid;
      }
    }
    return low;
  }

  public long heapBytes() {
    return offsets[count] - offsets[0] + (long) Integer.BYTES * count;
  }
}
