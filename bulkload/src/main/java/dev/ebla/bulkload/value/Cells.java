package dev.ebla.bulkload.value;

import com.google.common.math.LongMath;
import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.ValueCodec;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.ColumnType.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** Writes values as cells hold them. Each throws {@link ArithmeticException} if it does not fit. */
public final class Cells {
  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final long MICROS_PER_SECOND = 1_000_000;

  private Cells() {}

  public static void write(ByteWriter out, Bytes cell) {
    out.writeRaw(cell.sharedArray(), 0, cell.size());
  }

  /** Writes a part of a nested value: what {@code item} holds, or else a null. */
  public static void writeItem(ByteWriter out, boolean present, ByteWriter item) {
    ValueCodec.startItem(out, present ? item.size() : ValueCodec.NULL);
    out.writeRaw(item.array(), 0, present ? item.size() : 0);
  }

  public static void writeUuid(ByteWriter out, ByteBuffer bytes) {
    write(out, Bytes.utf8(new UUID(bytes.getLong(), bytes.getLong()).toString()));
  }

  /** The type for timestamps that are counted in a unit. */
  public static ColumnType timestamp(boolean instant, TimeUnit unit) {
    if (unit == TimeUnit.NANOSECONDS) {
      return instant ? ColumnType.TIMESTAMP_NANOS : ColumnType.TIMESTAMP_NTZ_NANOS;
    }
    return instant ? ColumnType.TIMESTAMP : ColumnType.TIMESTAMP_NTZ;
  }

  static void writeInteger(ByteWriter out, long value, int width) {
    int unused = Long.SIZE - Byte.SIZE * width;
    if (value << unused >> unused != value) {
      throw new ArithmeticException("the number is too large");
    }
    out.writeFixed(value, width);
  }

  public static void writeDecimal(ByteWriter out, ColumnType type, long unscaled) {
    if (type.width() == 0) {
      writeDecimal(out, type, BigInteger.valueOf(unscaled));
      return;
    }
    long limit = LongMath.pow(10, type.precision());
    if (unscaled <= -limit || unscaled >= limit) {
      throw new ArithmeticException("the number has too many digits for " + type);
    }
    out.writeFixed(unscaled, Long.BYTES);
  }

  public static void writeDecimal(ByteWriter out, ColumnType type, BigInteger unscaled) {
    BigDecimal number = new BigDecimal(unscaled, type.scale());
    if (number.precision() > type.precision()) {
      throw new ArithmeticException("the number has too many digits for " + type);
    }
    write(out, type.encode(number));
  }

  /** The nanoseconds may be negative, or more than a second. */
  public static void writeTimestamp(ByteWriter out, ColumnType type, long second, long nanos) {
    if (type.width() == 0) {
      ValueCodec.writeNanos(out, Instant.ofEpochSecond(second, nanos));
      return;
    }
    if (nanos % 1000 != 0) {
      throw new ArithmeticException(
          "the time is finer than a microsecond, and needs the type TIMESTAMP_NANOS (see --type)");
    }
    // The lowest values fit only once their fraction is added, so a second is borrowed.
    long borrowed = second < 0 ? 1 : 0;
    out.writeFixed(
        Math.addExact(
            Math.multiplyExact(second + borrowed, MICROS_PER_SECOND),
            (nanos - borrowed * NANOS_PER_SECOND) / 1000),
        Long.BYTES);
  }

  /** Writes a time of day or a timestamp that is counted in some unit. */
  public static void writeTime(ByteWriter out, ColumnType type, long count, TimeUnit unit) {
    long perSecond = unit.convert(1, TimeUnit.SECONDS);
    if (type.kind() != Kind.TIME) {
      writeTimestamp(out, type, count / perSecond, unit.toNanos(count % perSecond));
    } else if (count < 0 || unit.toDays(count) > 0) {
      throw new ArithmeticException("the time is not within a day");
    } else {
      out.writeFixed(unit.toNanos(count), Long.BYTES);
    }
  }
}
