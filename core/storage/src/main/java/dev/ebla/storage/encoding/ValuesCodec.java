package dev.ebla.storage.encoding;

import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import dev.ebla.storage.vector.Strings;
import dev.ebla.storage.vector.Values;
import java.util.Arrays;

/**
 * A run of values without nulls, whose count and width the reader knows.
 *
 * <pre>
 * numbers   00, ints
 * decimals  01, byte exponent, ints            each double is its integer / 10^exponent
 * codes     02, ints                           positions in the file's dictionary for the column
 * strings   03, ints lengths, the bytes
 * prefixed  04, ints shared, ints lengths, the bytes that follow what each shares with the last
 * </pre>
 */
public final class ValuesCodec {
  private static final int NUMBERS = 0;
  private static final int DECIMALS = 1;
  private static final int CODES = 2;
  private static final int STRINGS = 3;
  private static final int PREFIXED = 4;

  /** What the writer knows about the values. */
  public enum Hint {
    NONE,
    DOUBLES,
    SORTED
  }

  private ValuesCodec() {}

  public static void write(ByteWriter out, Values values, int count, Hint hint) {
    if (hint == Hint.DOUBLES) {
      long[] scaled = new long[count];
      int exponent = Decimals.scale(values.numbers(), count, scaled);
      if (exponent != Decimals.NONE) {
        Ints.write(out.writeByte(DECIMALS).writeByte(exponent), scaled, count);
        return;
      }
    }
    if (values.width() > 0 || values.coded()) {
      Ints.write(out.writeByte(values.coded() ? CODES : NUMBERS), values.numbers(), count);
    } else if (hint == Hint.SORTED) {
      writePrefixed(out.writeByte(PREFIXED), values.strings(), count);
    } else {
      Strings strings = values.strings();
      long[] lengths = new long[count];
      Arrays.setAll(lengths, strings::length);
      Ints.write(out.writeByte(STRINGS), lengths, count);
      out.writeRaw(strings.data(), strings.offset(0), strings.offset(count) - strings.offset(0));
    }
  }

  /** Strings may stay in the reader's array. Codes come with an empty dictionary. */
  public static Values read(ByteReader in, int width, int count) {
    int encoding = in.readByte();
    if ((encoding <= DECIMALS) != (width > 0)) {
      throw new CorruptDataException("encoding " + encoding + " does not fit width " + width);
    }
    return switch (encoding) {
      case NUMBERS -> Values.ofNumbers(width, Ints.read(in, count));
      case DECIMALS -> {
        int exponent = in.readByte();
        yield Values.ofNumbers(width, Decimals.unscale(Ints.read(in, count), count, exponent));
      }
      case CODES -> Values.ofCodes(Strings.EMPTY, Ints.read(in, count));
      case STRINGS -> Values.ofStrings(readStrings(in, count));
      case PREFIXED -> Values.ofStrings(readPrefixed(in, count));
      default -> throw new CorruptDataException("no value encoding has the code " + encoding);
    };
  }

  /** The name of the encoding of the values that follow, which have been read once. */
  public static String nameOf(ByteReader in) {
    return switch (in.readByte()) {
      case NUMBERS -> Ints.nameOf(in);
      case DECIMALS -> "decimals";
      case CODES -> "dictionary";
      case PREFIXED -> "prefixed";
      default -> "strings";
    };
  }

  private static Strings readStrings(ByteReader in, int count) {
    long[] lengths = Ints.read(in, count);
    int[] offsets = new int[count + 1];
    offsets[0] = in.position();
    for (int i = 0; i < count; i++) {
      in.skip((int) lengths[i]);
      offsets[i + 1] = in.position();
    }
    return new Strings(in.array(), offsets, count);
  }

  private static void writePrefixed(ByteWriter out, Strings strings, int count) {
    byte[] data = strings.data();
    long[] shared = new long[count];
    long[] lengths = new long[count];
    for (int i = 0; i < count; i++) {
      if (i > 0) {
        int start = strings.offset(i);
        int differs =
            Arrays.mismatch(data, strings.offset(i - 1), start, data, start, strings.offset(i + 1));
        shared[i] = differs < 0 ? strings.length(i) : differs;
      }
      lengths[i] = strings.length(i) - shared[i];
    }
    Ints.write(out, shared, count);
    Ints.write(out, lengths, count);
    for (int i = 0; i < count; i++) {
      out.writeRaw(data, strings.offset(i) + (int) shared[i], (int) lengths[i]);
    }
  }

  private static Strings readPrefixed(ByteReader in, int count) {
    long[] shared = Ints.read(in, count);
    Strings suffixes = readStrings(in, count);
    int[] offsets = new int[count + 1];
    for (int i = 0; i < count; i++) {
      long end = offsets[i] + shared[i] + suffixes.length(i);
      if (shared[i] < 0
          || shared[i] > (i == 0 ? 0 : offsets[i] - offsets[i - 1])
          || end > Frames.MAX_PAYLOAD) {
        throw new CorruptDataException("a string shares " + shared[i] + " bytes with the last");
      }
      offsets[i + 1] = (int) end;
    }
    byte[] data = new byte[offsets[count]];
    for (int i = 0; i < count; i++) {
      int common = (int) shared[i];
      System.arraycopy(data, offsets[Math.max(0, i - 1)], data, offsets[i], common);
      System.arraycopy(
          suffixes.data(), suffixes.offset(i), data, offsets[i] + common, suffixes.length(i));
    }
    return new Strings(data, offsets, count);
  }
}
