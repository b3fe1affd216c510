package dev.ebla.bulkload.parquet;

import static java.util.Objects.requireNonNull;

import dev.ebla.bulkload.input.Records;
import dev.ebla.bulkload.value.Conversion;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.storage.vector.Strings;
import dev.ebla.storage.vector.StringsBuilder;
import dev.ebla.storage.vector.Values;
import dev.ebla.storage.vector.ValuesBuilder;
import java.util.Objects;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** A column of plain values. Strings that the file has as codes stay codes. */
final class FlatColumn extends PrimitiveConverter implements ColumnSource {
  private final MessageType schema;
  private final ColumnDescriptor descriptor;
  private final String writer;
  private final Leaf leaf;
  private final boolean same;
  private final int width;
  private final ValuesBuilder values;
  private final ByteWriter cell = new ByteWriter();
  private final long[] numbers = new long[Records.MOST];
  private @Nullable ColumnReader reader;
  private Strings dictionary = Strings.EMPTY;
  private boolean @Nullable [] nulls;

  /** Whether the batch so far is in {@link #numbers}, rather than in {@link #values}. */
  private boolean numbered;

  private int row;

  /**
   * @param writer the program that wrote the file, whose faults the library knows
   */
  FlatColumn(PrimitiveType type, @Nullable ColumnType wanted, String writer) {
    this.schema = new MessageType("file", type);
    this.descriptor = schema.getColumns().get(0);
    this.writer = writer;
    leaf = Leaf.of(type, wanted);
    same = leaf.form() == Leaf.Form.SAME;
    width = leaf.type().width();
    values = new ValuesBuilder(width, 0);
  }

  @Override
  public ColumnType type() {
    return leaf.type();
  }

  @Override
  public void start(PageReadStore rowGroup) {
    GroupConverter root =
        new GroupConverter() {
          @Override
          public Converter getConverter(int field) {
            return FlatColumn.this;
          }

          @Override
          public void start() {}

          @Override
          public void end() {}
        };
    reader = new ColumnReadStoreImpl(rowGroup, root, schema, writer).getColumnReader(descriptor);
  }

  @Override
  public Values read(int count, Conversion.Misfits misfits) {
    ColumnReader column = requireNonNull(reader);
    int defined = descriptor.getMaxDefinitionLevel();
    values.clear();
    nulls = null;
    numbered = same;
    for (row = 0; row < count; row++) {
      if (column.getCurrentDefinitionLevel() != defined) {
        addNull();
      } else {
        try {
          column.writeCurrentValueToConverter();
        } catch (ArithmeticException e) {
          misfits.at(row, String.valueOf(e.getMessage()));
          addNull();
        }
      }
      column.consume();
    }
    return numbered ? numbers() : values.view();
  }

  private Values numbers() {
    return (width > 0 ? Values.ofNumbers(width, numbers) : Values.ofCodes(dictionary, numbers))
        .withNulls(nulls);
  }

  private void addNull() {
    if (!numbered) {
      values.addNull();
      return;
    }
    if (nulls == null) {
      nulls = new boolean[numbers.length];
    }
    nulls[row] = true;
    numbers[row] = 0;
  }

  @Override
  public boolean hasDictionarySupport() {
    return same && width == 0;
  }

  @Override
  public void setDictionary(Dictionary entries) {
    StringsBuilder strings = new StringsBuilder();
    for (int code = 0; code <= entries.getMaxId(); code++) {
      leaf.write(entries.decodeToBinary(code), strings.pending());
      strings.endString();
    }
    dictionary = strings.view();
  }

  @Override
  public void addValueFromDictionary(int code) {
    if (numbered) {
      numbers[row] = Objects.checkIndex(code, dictionary.count());
    } else {
      values.addString(dictionary.data(), dictionary.offset(code), dictionary.length(code));
    }
  }

  @Override
  public void addBinary(Binary value) {
    if (numbered) {
      values.addAll(numbers(), row);
      numbered = false;
    }
    cell.truncate(0);
    leaf.write(value, cell);
    values.add(cell.array(), 0, cell.size());
  }

  @Override
  public void addLong(long value) {
    if (numbered) {
      numbers[row] = value;
    } else {
      cell.truncate(0);
      leaf.write(value, cell);
      values.add(cell.array(), 0, cell.size());
    }
  }

  @Override
  public void addInt(int value) {
    addLong(value);
  }

  @Override
  public void addBoolean(boolean value) {
    addLong(value ? 1 : 0);
  }

  @Override
  public void addFloat(float value) {
    addLong(Float.floatToRawIntBits(value));
  }

  @Override
  public void addDouble(double value) {
    addLong(Double.doubleToRawLongBits(value));
  }
}
