package dev.ebla.bulkload.value;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.Utf8;
import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ValueCodec;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.ColumnType.Kind;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cells as text and as JSON, in forms that {@link TextParser} reads back exactly. */
public final class ValueText {
  private ValueText() {}

  /** Throws {@link BadValueException} if a STRING holds bytes that are not UTF-8. */
  public static String text(ColumnType type, Bytes cell) {
    if (type.kind() == Kind.STRING) {
      if (!Utf8.isWellFormed(cell.sharedArray())) {
        throw new BadValueException(BadValueException.quote(cell.toString()) + " is not UTF-8");
      }
      return cell.toUtf8();
    }
    if (type.isNested()) {
      StringWriter text = new StringWriter();
      try (JsonGenerator json = Json.FACTORY.createGenerator(text)) {
        writeJson(json, type, cell);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return text.toString();
    }
    Object value = type.decode(cell);
    if (value instanceof BigDecimal number) {
      return number.toPlainString();
    }
    if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    }
    return value instanceof LocalTime time
        ? DateTimeFormatter.ISO_LOCAL_TIME.format(time)
        : value.toString();
  }

  /** JSON has no NaN or infinity, so those are written as strings. */
  public static void writeJson(JsonGenerator json, ColumnType type, @Nullable Bytes cell)
      throws IOException {
    if (cell == null) {
      json.writeNull();
    } else if (type.isNested()) {
      writeItems(json, type, ValueCodec.split(cell));
    } else {
      String text = text(type, cell);
      boolean number = Number.class.isAssignableFrom(type.javaType());
      if (type.kind() == Kind.BOOLEAN
          || (number && Character.isDigit(text.charAt(text.length() - 1)))) {
        json.writeRawValue(text);
      } else {
        json.writeString(text);
      }
    }
  }

  private static void writeItems(JsonGenerator json, ColumnType type, List<@Nullable Bytes> items)
      throws IOException {
    if (type.kind() == Kind.ARRAY) {
      json.writeStartArray();
      for (Bytes item : items) {
        writeJson(json, type.item(0), item);
      }
      json.writeEndArray();
      return;
    }
    json.writeStartObject();
    for (int i = 0; i < items.size(); i++) {
      if (type.kind() == Kind.STRUCT) {
        json.writeFieldName(type.members().get(i).name());
        writeJson(json, type.item(i), items.get(i));
      } else if (i % 2 == 0) {
        json.writeFieldName(text(type.item(0), requireNonNull(items.get(i))));
      } else {
        writeJson(json, type.item(1), items.get(i));
      }
    }
    json.writeEndObject();
  }
}
