package dev.ebla.bulkload.stage;

import dev.ebla.bulkload.input.InputFile;
import dev.ebla.bulkload.input.Portion;
import dev.ebla.bulkload.input.RecordSource;
import dev.ebla.bulkload.input.Records;
import dev.ebla.bulkload.value.BadValueException;
import dev.ebla.bulkload.value.Conversion;
import dev.ebla.bulkload.value.Spelling;
import dev.ebla.bulkload.value.TextParser;
import dev.ebla.model.Bytes;
import dev.ebla.model.Limits;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.storage.vector.Strings;
import dev.ebla.storage.vector.Values;
import dev.ebla.storage.vector.ValuesBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reads a share as good rows in the table's types, whatever the formats of its files. */
final class ShareReader implements Closeable {
  /**
   * @param columns one for each field; null where a record omits it
   * @param kept for each row, its position in {@code records}
   */
  record Rows(List<Values> columns, int count, Records records, IntUnaryOperator kept) {
    boolean omits(int field, int row) {
      return columns.get(field).isNull(row) && records.omits(field, kept.applyAsInt(row));
    }
  }

  /** Finds more faults in records, and rejects them. */
  @FunctionalInterface
  interface Check {
    void apply(List<Values> columns, Records records);
  }

  private record Change(int field, ColumnType from) {}

  private final Share share;
  private final Reading reading;
  private final Workplace place;
  private final Check check;
  private final Rejects rejects;
  private final Map<Change, Conversion> conversions = new HashMap<>();
  private @Nullable RecordSource source;
  private int partsDone;
  private long readInPart;
  private long bytesTold;
  private long read;

  ShareReader(Share share, Reading reading, Workplace place, Check check) {
    this.share = share;
    this.reading = reading;
    this.place = place;
    this.check = check;
    rejects = new Rejects(reading, place.conf());
  }

  /** Valid until the next call; null after the last. Bad records go to {@link Rejects}. */
  @Nullable Rows next() throws IOException {
    Rows rows = nextUnchecked();
    if (rows != null && !rows.records().problems().isEmpty()) {
      rejects.add(share.parts().get(partsDone).portion(), rows.records());
    }
    return rows;
  }

  /** As {@link #next}, but passes over bad records. */
  @Nullable Rows nextUnchecked() throws IOException {
    Records records = nextRecords();
    if (records == null) {
      return null;
    }
    List<Values> columns = new ArrayList<>();
    for (int field = 0; field < reading.fields().size(); field++) {
      columns.add(columnOf(field, records));
      checkLimits(reading.fields().get(field), columns.get(field), records);
    }
    check.apply(columns, records);
    readInPart += records.count();
    read += records.count();
    return records.problems().isEmpty()
        ? new Rows(columns, records.count(), records, row -> row)
        : withoutBadRecords(columns, records);
  }

  /** Ends the reading, and says what was read. */
  Outcome finish() throws IOException {
    close();
    return rejects.outcome(share.number(), read);
  }

  private @Nullable Records nextRecords() throws IOException {
    for (; partsDone < share.parts().size(); partsDone++) {
      Portion portion = share.parts().get(partsDone).portion();
      try {
        if (source == null) {
          source = portion.open(place.conf(), reading.fields());
        }
        Records records = source.next();
        long bytes = records == null ? portion.bytes() : source.bytesRead();
        place.meter().add(bytes - bytesTold, records == null ? 0 : records.count());
        bytesTold = bytes;
        if (records != null) {
          return records;
        }
      } catch (IOException | RuntimeException e) {
        throw portion.file().unreadable(e);
      }
      source.close();
      source = null;
      readInPart = 0;
      bytesTold = 0;
    }
    return null;
  }

  private Values columnOf(int position, Records records) {
    Field field = reading.fields().get(position);
    Records.Column column = records.column(position);
    if (column == null) {
      return supplied(field, records);
    }
    return conversions
        .computeIfAbsent(
            new Change(position, column.type()),
            change -> new Conversion(change.from(), field.type(), reading.spelling()))
        .apply(
            column.values(), records.count(), (row, why) -> records.reject(row, field.name(), why));
  }

  /** A field that is not in the file: a row number, a folder's value, or nothing. */
  private Values supplied(Field field, Records records) {
    Share.Part part = share.parts().get(partsDone);
    if (field.name().equalsIgnoreCase(reading.rowNumber())) {
      long first = part.before() + readInPart + 1;
      Values numbers =
          Values.ofNumbers(Long.BYTES, LongStream.range(first, first + records.count()).toArray());
      return new Conversion(ColumnType.LONG, field.type(), Spelling.PLAIN)
          .apply(numbers, records.count(), (row, why) -> records.reject(row, field.name(), why));
    }
    InputFile file = part.portion().file();
    Bytes value = null;
    for (Map.Entry<String, String> folder : file.folders().entrySet()) {
      if (Records.positionOf(folder.getKey(), List.of(field)) == 0) {
        records.supply(reading.fields().indexOf(field));
        value = folder.getValue().isEmpty() ? null : parse(field, folder.getValue(), file);
      }
    }
    ValuesBuilder values = new ValuesBuilder(field.type().width(), 0);
    for (int row = 0; row < records.count(); row++) {
      if (value == null) {
        values.addNull();
      } else {
        values.add(value);
      }
    }
    return values.view();
  }

  private Bytes parse(Field field, String text, InputFile file) {
    try {
      return new TextParser(field.type(), reading.spelling()).parse(text);
    } catch (BadValueException e) {
      throw file.failure("in its folder for column '" + field.name() + "', " + e.getMessage());
    }
  }

  private static void checkLimits(Field field, Values values, Records records) {
    boolean key = field instanceof Field.KeyPart;
    for (int row = 0; key && values.nulls() != null && row < records.count(); row++) {
      if (values.isNull(row)) {
        records.reject(row, "key column '" + field.name() + "' has no value");
      }
    }
    int limit = key ? Limits.ROW_KEY_BYTES : Limits.VALUE_BYTES;
    Strings strings = values.strings();
    for (int row = 0; strings.heapBytes() > limit && row < records.count(); row++) {
      if (!values.isNull(row) && strings.length(values.stringIndex(row)) > limit) {
        records.reject(row, field.name(), "the value is above the limit of " + limit + " bytes");
      }
    }
  }

  private static Rows withoutBadRecords(List<Values> columns, Records records) {
    int[] kept =
        IntStream.range(0, records.count())
            .filter(r -> !records.problems().containsKey(r))
            .toArray();
    List<Values> good = new ArrayList<>();
    for (Values column : columns) {
      ValuesBuilder values = new ValuesBuilder(column.width(), 0);
      Arrays.stream(kept).forEach(row -> values.add(column, row));
      good.add(values.view());
    }
    return new Rows(good, kept.length, records, row -> kept[row]);
  }

  @Override
  public void close() throws IOException {
    try (rejects) {
      if (source != null) {
        source.close();
        source = null;
      }
    }
  }
}
