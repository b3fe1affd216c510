package dev.ebla.storage.vector;

import com.google.common.hash.Hashing;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Byte strings boiled down to one long. Both forms are stored, so neither may change. */
public final class Words {
  private static final VarHandle BIG_ENDIAN =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private Words() {}

  /** FarmHash's Fingerprint64. */
  public static long hash(byte[] array, int offset, int length) {
    return Hashing.farmHashFingerprint64().hashBytes(array, offset, length).asLong();
  }

  /** The first eight bytes, padded with zeros, as a long whose signed order is theirs. */
  static long sortablePrefix(byte[] array, int offset, int length) {
    long word = 0;
    if (length >= Long.BYTES) {
      word = (long) BIG_ENDIAN.get(array, offset);
    } else {
      for (int i = 0; i < length; i++) {
        word |= (array[offset + i] & 0xFFL) << (Long.SIZE - Byte.SIZE * (i + 1));
      }
    }
    return word ^ Long.MIN_VALUE;
  }
}
