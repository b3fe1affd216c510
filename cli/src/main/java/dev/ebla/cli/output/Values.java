package dev.ebla.cli.output;

import com.google.gson.stream.JsonWriter;
import dev.ebla.cli.text.Escapes;
import dev.ebla.model.Bytes;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The text and the JSON of a value that a {@link RowPrinter} takes. */
final class Values {
  private Values() {}

  static String text(Object value) throws IOException {
    if (value instanceof Bytes bytes) {
      return Escapes.format(bytes);
    }
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    }
    if (value instanceof List<?> || value instanceof Map<?, ?>) {
      StringWriter text = new StringWriter();
      write(new JsonWriter(text), value);
      return text.toString();
    }
    return value.toString();
  }

  /** JSON has no NaN or infinity, so those are written as strings. */
  static void write(JsonWriter json, @Nullable Object value) throws IOException {
    switch (value) {
      case Boolean truth -> json.value(truth);
      case Number number when Double.isFinite(number.doubleValue()) -> json.jsonValue(text(number));
      case List<?> list -> {
        json.beginArray();
        for (Object element : list) {
          write(json, element);
        }
        json.endArray();
      }
      case Map<?, ?> map -> {
        json.beginObject();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
          write(json.name(text(entry.getKey())), entry.getValue());
        }
        json.endObject();
      }
      case null -> json.nullValue();
      default -> json.value(text(value));
    }
  }
}
