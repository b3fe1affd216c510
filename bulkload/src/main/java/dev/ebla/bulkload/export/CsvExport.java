package dev.ebla.bulkload.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.ebla.bulkload.value.Formulas;
import dev.ebla.bulkload.value.ValueText;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.ColumnType.Kind;
import dev.ebla.model.schema.Field;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CSV or TSV with a header. A null is an empty field, and an empty string is {@code ""}. */
public final class CsvExport implements RecordWriter {
  /** A blank text must not pass for a blank line, nor a byte order mark for the file's. */
  private static final QuoteStrategy QUOTES =
      new QuoteStrategy() {
        @Override
        public boolean quoteEmpty(int line, int field) {
          return true;
        }

        @Override
        public boolean quoteValue(int line, int field, String value) {
          return value.isBlank() || value.charAt(0) == '\uFEFF';
        }
      };

  private final List<Field> fields;
  private final boolean guard;
  private final CsvWriter csv;

  /**
   * @param guard whether to keep spreadsheets from running texts as formulas
   */
  public CsvExport(OutputStream out, List<Field> fields, char delimiter, boolean guard) {
    this.fields = fields;
    this.guard = guard;
    csv =
        CsvWriter.builder()
            .fieldSeparator(delimiter)
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(QUOTES)
            .build(out, UTF_8);
    csv.writeRecord(fields.stream().map(field -> safe(field.name())).toList());
  }

  @Override
  public void write(List<@Nullable Bytes> cells) {
    List<@Nullable String> texts = new ArrayList<>(cells.size());
    for (Bytes cell : cells) {
      ColumnType type = fields.get(texts.size()).type();
      String text = cell == null ? null : ValueText.text(type, cell);
      boolean isText = type.kind() == Kind.STRING || type.kind() == Kind.BINARY;
      texts.add(text != null && isText ? safe(text) : text);
    }
    csv.writeRecord(texts);
  }

  private String safe(String text) {
    return guard || text.startsWith("\\") ? Formulas.guard(text) : text;
  }

  @Override
  public void close() throws IOException {
    csv.close();
  }
}
