package dev.ebla.cli.command;

import com.google.common.primitives.Longs;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Converters for options that take a whole number in a range. */
public final class WholeNumbers {
  private WholeNumbers() {}

  /** A count or a timestamp. */
  public static final class FromZero implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      return parse(text, 0, Long.MAX_VALUE - 1);
    }
  }

  /** A count of at least one. */
  public static final class FromOne implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return (int) parse(text, 1, Integer.MAX_VALUE);
    }
  }

  /** A TCP port, or 0 for any that is free. */
  public static final class Port implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return (int) parse(text, 0, 65_535);
    }
  }

  private static long parse(String text, long least, long most) {
    Long number = Longs.tryParse(text);
    if (number == null || number < least || number > most) {
      String range = number != null && number > most ? least + " to " + most : least + " up";
      throw new TypeConversionException("'" + text + "' is not a whole number from " + range);
    }
    return number;
  }
}
