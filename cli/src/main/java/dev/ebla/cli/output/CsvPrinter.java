package dev.ebla.cli.output;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.ebla.cli.text.Escapes;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** CSV with a header. A null is an empty field, and an empty string is {@code ""}. */
final class CsvPrinter implements RowPrinter {
  /** What makes a spreadsheet call a function or a program, but not -5, +44 (0)20 or @name. */
  private static final Pattern FORMULA =
      Pattern.compile("=.|[-+@](?=.*\\p{L}).*[(|]", Pattern.DOTALL);

  private final CsvWriter csv;

  CsvPrinter(Writer out, List<String> columns) {
    csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(QuoteStrategies.EMPTY)
            .build(out);
    csv.writeRecord(columns.stream().map(CsvPrinter::field).toList());
  }

  @Override
  public void print(List<? extends @Nullable Object> values) throws IOException {
    List<@Nullable String> fields = new ArrayList<>(values.size());
    for (Object value : values) {
      fields.add(value == null ? null : field(Values.text(value)));
    }
    csv.writeRecord(fields);
  }

  @Override
  public void close() throws IOException {
    csv.flush();
  }

  private static String field(String text) {
    String safe = Escapes.multiline(text);
    return FORMULA.matcher(safe).lookingAt()
        ? Escapes.all(safe.substring(0, 1)) + safe.substring(1)
        : safe;
  }
}
