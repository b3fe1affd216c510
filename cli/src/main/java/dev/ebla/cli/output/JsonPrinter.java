package dev.ebla.cli.output;

import com.google.gson.stream.JsonWriter;
import dev.ebla.cli.text.Escapes;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One JSON object a line. */
final class JsonPrinter implements RowPrinter {
  private static final Pattern UNSAFE = Pattern.compile(Escapes.UNSAFE);

  private final Writer out;
  private final List<String> names = new ArrayList<>();

  JsonPrinter(Writer out, List<String> columns) {
    this.out = out;
    // A join can repeat a name, and most readers of JSON would keep only one of the values.
    Set<String> taken = new HashSet<>(columns);
    for (String column : columns) {
      String name = column;
      if (names.contains(column)) {
        int copy = 2;
        while (!taken.add(column + "_" + copy)) {
          copy++;
        }
        name = column + "_" + copy;
      }
      names.add(name);
    }
  }

  @Override
  public void print(List<? extends @Nullable Object> values) throws IOException {
    StringWriter line = new StringWriter();
    JsonWriter json = new JsonWriter(line).beginObject();
    for (int i = 0; i < names.size(); i++) {
      Values.write(json.name(names.get(i)), values.get(i));
    }
    json.endObject();
    out.append(safeForTerminals(line.toString())).append('\n');
  }

  @Override
  public void close() throws IOException {
    out.flush();
  }

  /** JSON itself escapes only the controls below the space. */
  private static String safeForTerminals(String json) {
    if (Escapes.isPrintableAscii(json)) {
      return json;
    }
    return UNSAFE
        .matcher(json)
        .replaceAll(match -> "\\\\u" + HexFormat.of().toHexDigits(match.group().charAt(0)));
  }
}
