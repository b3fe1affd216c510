package dev.ebla.bulkload.text;

import dev.ebla.bulkload.input.RecordSource;
import dev.ebla.bulkload.input.Records;
import dev.ebla.bulkload.value.BadValueException;
import dev.ebla.bulkload.value.Spelling;
import dev.ebla.bulkload.value.TextParser;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.Field;
import dev.ebla.storage.vector.ValuesBuilder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses the fields of text as the types that the load wants. */
final class TextSource implements RecordSource {
  private static final int UNWANTED = -1;

  private final TextRange.Opened text;
  private final TextScanner scanner;
  private final List<Field> fields;
  private final TextParser[] parsers;
  private final ValuesBuilder[] builders;
  private final IntArrayList fieldOfColumn = new IntArrayList();
  private final IntArrayList mentioned = new IntArrayList();
  private final TextBlock block = new TextBlock();
  private final ByteWriter cell = new ByteWriter();

  TextSource(TextRange.Opened text, TextScanner scanner, List<Field> fields, Spelling spelling) {
    this.text = text;
    this.scanner = scanner;
    this.fields = fields;
    Spelling own = scanner instanceof JsonScanner ? spelling.withPlainNumbers() : spelling;
    parsers = fields.stream().map(f -> new TextParser(f.type(), own)).toArray(TextParser[]::new);
    builders =
        fields.stream()
            .map(f -> new ValuesBuilder(f.type().width(), 0))
            .toArray(ValuesBuilder[]::new);
  }

  @Override
  public @Nullable Records next() throws IOException {
    block.clear();
    scanner.fill(block);
    if (block.records() == 0) {
      return null;
    }
    matchNewColumns();
    Records records = new Records(block.records(), fields.size(), block::line);
    records.setTexts(record -> scanner.text(block, record));
    block.problems.forEach(records::reject);
    Arrays.stream(builders).forEach(ValuesBuilder::clear);
    for (int record = 0; record < block.records(); record++) {
      int set = 0;
      for (int i = block.firstField(record); i < block.firstField(record + 1); i++) {
        int column = block.column(i);
        if (column < fieldOfColumn.size() && fieldOfColumn.getInt(column) != UNWANTED) {
          parse(i, fieldOfColumn.getInt(column), records, record);
          set++;
        }
      }
      for (int i = 0; set < mentioned.size() && i < mentioned.size(); i++) {
        int field = mentioned.getInt(i);
        if (builders[field].count() == record) {
          builders[field].addNull();
          records.omit(field, record);
        }
      }
    }
    mentioned.forEach(
        field -> records.set(field, builders[field].view(), fields.get(field).type()));
    return records;
  }

  private void matchNewColumns() {
    List<String> names = scanner.names();
    for (String name : names.subList(fieldOfColumn.size(), names.size())) {
      int field = Records.positionOf(name, fields);
      fieldOfColumn.add(field);
      if (field != UNWANTED) {
        mentioned.add(field);
      }
    }
  }

  private void parse(int i, int field, Records records, int record) {
    char[] chars = block.chars();
    int start = block.start(i);
    int end = block.end(i);
    if (block.kind(i) == TextBlock.NULL
        || (block.kind(i) == TextBlock.FIELD
            && !parsers[field].takesAnyText()
            && TextParser.startOf(chars, start, end) == end)) {
      builders[field].addNull();
      return;
    }
    try {
      cell.truncate(0);
      parsers[field].parse(chars, start, end, cell);
      builders[field].add(cell.array(), 0, cell.size());
    } catch (BadValueException e) {
      records.reject(record, fields.get(field).name(), e.getMessage());
      builders[field].addNull();
    }
  }

  @Override
  public long bytesRead() {
    return text.raw().getCount();
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
