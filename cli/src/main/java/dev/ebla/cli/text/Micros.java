package dev.ebla.cli.text;

import com.google.common.primitives.Longs;
import dev.ebla.cli.command.WholeNumbers;
import java.time.DateTimeException;
import java.time.Instant;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a cell's timestamp: microseconds since 1970, or a date or time in ISO 8601. */
public final class Micros implements ITypeConverter<Long> {
  @Override
  public Long convert(String text) {
    if (Longs.tryParse(text) != null) {
      return new WholeNumbers.FromZero().convert(text);
    }
    try {
      Instant time = TypedText.instant(text);
      if (time.isBefore(Instant.EPOCH) || time.getNano() % 1000 != 0) {
        throw new TypeConversionException(
            "'" + text + "' is before 1970, or finer than a microsecond");
      }
      return Math.addExact(
          Math.multiplyExact(time.getEpochSecond(), 1_000_000), time.getNano() / 1000);
    } catch (DateTimeException | ArithmeticException e) {
      throw new TypeConversionException(
          "'"
              + text
              + "' is not a whole number of microseconds, nor a time such as 2025-01-31T12:00:00Z");
    }
  }
}
