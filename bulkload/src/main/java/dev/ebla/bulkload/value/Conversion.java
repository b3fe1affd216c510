package dev.ebla.bulkload.value;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.ColumnType.Kind;
import dev.ebla.storage.vector.Values;
import dev.ebla.storage.vector.ValuesBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Brings a file's typed column to the table's type, value by value, refusing to lose anything. */
public final class Conversion {
  private static final List<ColumnType> INTEGERS =
      List.of(ColumnType.BYTE, ColumnType.SHORT, ColumnType.INT, ColumnType.LONG);

  /** Told of each value that does not fit, which becomes a null. */
  @FunctionalInterface
  public interface Misfits {
    void at(int row, String cause);
  }

  private final ColumnType from;
  private final ColumnType to;
  private final TextParser parser;
  private final ByteWriter cell = new ByteWriter();

  public Conversion(ColumnType from, ColumnType to, Spelling spelling) {
    this.from = from.withSqlName("");
    this.to = to.withSqlName("");
    parser =
        new TextParser(to, from.kind() == Kind.STRING ? spelling : spelling.withPlainNumbers());
  }

  /** A type that holds every value of both; null if there is none. */
  public static @Nullable ColumnType wider(ColumnType a, ColumnType b) {
    if (a.equals(b)) {
      return a;
    }
    if (INTEGERS.contains(a) && INTEGERS.contains(b)) {
      return a.width() > b.width() ? a : b;
    }
    return a.isFloatingPoint() && b.isFloatingPoint() ? ColumnType.DOUBLE : null;
  }

  public Values apply(Values values, int rows, Misfits misfits) {
    if (from.equals(to) || (from.kind() == Kind.STRING && to.kind() == Kind.BINARY)) {
      return values;
    }
    if (INTEGERS.contains(from) && to.equals(wider(from, to))) {
      return Values.ofNumbers(to.width(), values.numbers()).withNulls(values.nulls());
    }
    ValuesBuilder converted = new ValuesBuilder(to.width(), 0);
    for (int row = 0; row < rows; row++) {
      if (values.isNull(row)) {
        converted.addNull();
        continue;
      }
      try {
        converted.add(convert(values.bytes(row)));
      } catch (BadValueException e) {
        misfits.at(row, String.valueOf(e.getMessage()));
        converted.addNull();
      }
    }
    return converted.view();
  }

  private Bytes convert(Bytes value) {
    if (from.kind() == Kind.FLOAT && to.kind() == Kind.DOUBLE) {
      return to.encode(((Float) from.decode(value)).doubleValue());
    }
    // Older writers store text as plain bytes.
    String text = ValueText.text(from.kind() == Kind.BINARY ? ColumnType.STRING : from, value);
    cell.truncate(0);
    parser.parse(text.toCharArray(), 0, text.length(), cell);
    return cell.toBytes();
  }
}
