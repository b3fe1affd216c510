package dev.ebla.model.schema;

import java.io.Serializable;
import java.util.zip.CRC32C;

/**
 * A byte in front of each row key that spreads neighbouring keys over {@code buckets} ranges, so
 * that writes in key order do not all reach one tablet. It is the CRC32C of the key's first {@code
 * parts} encoded parts, modulo the buckets. Rows that share those parts stay together.
 */
public record Salt(int buckets, int parts) implements Serializable {
  /** As the number of parts: however many the key has. */
  public static final int WHOLE_KEY = Integer.MAX_VALUE;

  public static final Salt NONE = new Salt(1, 0);

  public Salt {
    if (buckets == 1 ? parts != 0 : buckets < 2 || buckets > 256 || parts < 1) {
      throw new IllegalArgumentException(
          "a salt takes 2 to 256 buckets and at least one key part, not %d and %s"
              .formatted(buckets, parts == WHOLE_KEY ? "all" : parts));
    }
  }

  public boolean isPresent() {
    return buckets > 1;
  }

  /** The bucket of a key whose salted parts have this encoding. */
  public int bucketOf(byte[] array, int offset, int length) {
    CRC32C crc = new CRC32C();
    crc.update(array, offset, length);
    return (int) (crc.getValue() % buckets);
  }

  @Override
  public String toString() {
    return isPresent()
        ? "%d buckets, by the key's first %d parts".formatted(buckets, parts)
        : "none";
  }
}
