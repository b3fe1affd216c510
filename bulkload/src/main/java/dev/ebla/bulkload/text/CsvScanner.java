package dev.ebla.bulkload.text;

import com.google.common.base.Throwables;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.ebla.bulkload.value.Formulas;
import dev.ebla.bulkload.value.TextParser;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes FastCSV's fields straight from its buffer. An empty field is null unless it is quoted. */
final class CsvScanner extends CsvCallbackHandler<Boolean> implements TextScanner {
  private final TextPortion portion;
  private final Heading heading;
  private final boolean trim;
  private final char[][] nulls;
  private final boolean[] nameless;
  private final Iterator<Boolean> records;
  private boolean headerAhead;
  private TextBlock block = new TextBlock();
  private long line;
  private int width;
  private boolean blank;

  CsvScanner(TextPortion portion, Heading heading, Reader text) {
    this.portion = portion;
    this.heading = heading;
    trim = heading.dialect().trim();
    nulls = portion.options().nulls().stream().map(String::toCharArray).toArray(char[][]::new);
    nameless = new boolean[heading.names().size()];
    for (int i = 0; i < nameless.length; i++) {
      nameless[i] = heading.names().get(i).isEmpty();
    }
    CsvReader<Boolean> reader = heading.dialect().reader().build(this, text);
    if (portion.range().start() == 0) {
      reader.skipLines(heading.dialect().skipLines());
      headerAhead = heading.inFile();
    }
    records = reader.iterator();
  }

  @Override
  public void fill(TextBlock target) throws IOException {
    block = target;
    try {
      while (!block.isFull() && records.hasNext()) {
        records.next();
      }
    } catch (CsvParseException e) {
      throw portion.failure(line, describe(e));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** Past a broken quote nothing tells where records start, so it cannot be a mere reject. */
  private static String describe(CsvParseException failure) {
    String cause = String.valueOf(Throwables.getRootCause(failure).getMessage());
    if (cause.contains("maximum buffer")) {
      return "a quote is not closed, or a field has over %d characters, which takes a larger heap"
          .formatted(TextRange.LONGEST_RECORD);
    }
    return (cause.contains("Unclosed") ? "a quote is not closed" : "text follows a closing quote")
        + "; mend the record, or pass --quote none if quotes are plain text here";
  }

  @Override
  public List<String> names() {
    return heading.names();
  }

  @Override
  public String text(TextBlock from, int record) {
    List<@Nullable String> fields = new ArrayList<>();
    for (int i = from.firstField(record); i < from.firstField(record + 1); i++) {
      String field = new String(from.chars(), from.start(i), from.end(i) - from.start(i));
      fields.add(field.isEmpty() && from.kind(i) == TextBlock.NULL ? null : field);
    }
    StringWriter text = new StringWriter();
    CsvWriter.builder()
        .fieldSeparator(heading.dialect().delimiter())
        .quoteCharacter(heading.dialect().quote())
        .commentCharacter('\uFFFE')
        .quoteStrategy(QuoteStrategies.EMPTY)
        .lineDelimiter(LineDelimiter.LF)
        .bufferSize(0)
        .build(text)
        .writeRecord(fields);
    return text.getBuffer().substring(0, text.getBuffer().length() - 1);
  }

  @Override
  protected void beginRecord(long startingLine) {
    line = portion.range().firstLine() + startingLine - 1;
    width = 0;
    blank = true;
  }

  @Override
  protected void addField(char[] text, int offset, int length, boolean quoted) {
    int filled = TextParser.startOf(text, offset, offset + length);
    int from = trim && !quoted ? filled : offset;
    int to = trim && !quoted ? TextParser.endOf(text, from, offset + length) : offset + length;
    blank &= filled == offset + length && !(quoted && nameless.length == 1);
    boolean isNull = (from == to && !quoted) || isNullText(text, from, to);
    if (filled < offset + length && width < nameless.length && nameless[width]) {
      block.reject(
          "column %d has a value but no name; name all with --columns, and skip the header with --skip-lines"
              .formatted(width + 1));
    }
    char[] source = text;
    if (to > from && text[from] == '\\') {
      source = Formulas.unguard(new String(text, from, to - from)).toCharArray();
      from = 0;
      to = source.length;
    }
    int start = block.append(source, from, to);
    block.addField(width++, isNull ? TextBlock.NULL : TextBlock.FIELD, start, start + to - from);
  }

  private boolean isNullText(char[] text, int from, int to) {
    for (char[] word : nulls) {
      if (Arrays.equals(text, from, to, word, 0, word.length)) {
        return true;
      }
    }
    return false;
  }

  @Override
  protected Boolean buildRecord() {
    if (blank || headerAhead) {
      headerAhead &= blank;
      block.dropRecord();
      return true;
    }
    if (width != nameless.length && !onlyPaddingDiffers()) {
      block.problems.put(
          block.records(),
          "it has %d fields, but there are %d columns".formatted(width, nameless.length));
    }
    block.endRecord(line);
    return true;
  }

  /** The header may end with delimiters that the records lack. A record's own may hide a shift. */
  private boolean onlyPaddingDiffers() {
    return width < nameless.length
        && IntStream.range(width, nameless.length).allMatch(i -> nameless[i]);
  }

  @Override
  protected RecordType getRecordType() {
    return RecordType.DATA;
  }

  @Override
  protected int getFieldCount() {
    return width;
  }

  @Override
  protected void setComment(char[] text, int offset, int length) {
    throw new IllegalStateException("comments are off");
  }

  @Override
  protected void setEmpty() {
    blank = true;
  }
}
