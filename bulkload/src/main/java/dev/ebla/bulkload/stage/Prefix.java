package dev.ebla.bulkload.stage;

import dev.ebla.bulkload.value.BadValueException;
import dev.ebla.bulkload.value.Spelling;
import dev.ebla.bulkload.value.TextParser;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.KeyLayout;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.storage.vector.Strings;
import dev.ebla.storage.vector.Values;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The start of the keys that a load overwrites: whole leading parts of a typed key, or the first
 * bytes of a raw one.
 *
 * @param parts each as a cell holds it; empty in a raw table
 * @param plain what the row keys start with, after any salt
 */
public record Prefix(String text, List<Bytes> parts, Bytes plain, int saltBytes, RowSet rows)
    implements Serializable {
  public static Prefix parse(List<String> texts, TableSchema schema) {
    String text = String.join(",", texts);
    TypedSchema typed = schema.typed();
    if (typed == null) {
      Bytes start = new TextParser(ColumnType.BINARY, Spelling.PLAIN).parse(text);
      if (start.isEmpty()) {
        throw new IllegalArgumentException(
            "the prefix is empty; to replace every row, pass --overwrite");
      }
      return new Prefix(text, List.of(), start, 0, RowSet.of(RowRange.prefix(start)));
    }
    if (texts.isEmpty() || texts.size() > typed.key().size()) {
      throw new IllegalArgumentException(
          "the prefix '%s' must be one or more leading parts of the key %s"
              .formatted(text, typed.key().stream().map(Field::name).toList()));
    }
    List<Bytes> parts = new ArrayList<>();
    List<Object> values = new ArrayList<>();
    for (String part : texts) {
      Field field = typed.key().get(parts.size());
      try {
        parts.add(new TextParser(field.type(), Spelling.PLAIN).parse(part));
      } catch (BadValueException e) {
        throw new IllegalArgumentException(
            "the prefix does not fit key column '%s', which is a %s"
                .formatted(field.name(), field.type()),
            e);
      }
      values.add(field.type().decode(parts.get(values.size())));
    }
    KeyLayout layout = typed.keyLayout();
    return new Prefix(
        text, parts, layout.plainKey(values), layout.saltBytes(), typed.rowsWith(values));
  }

  /** Whether a value of the key's part at {@code position} is the prefix's. */
  boolean allowsPart(int position, Values values, int row) {
    if (parts.isEmpty()) {
      return allowsKey(values, row);
    }
    if (position >= parts.size()) {
      return true;
    }
    byte[] part = parts.get(position).sharedArray();
    return values.width() > 0
        ? values.numbers()[row] == ByteReader.fixedAt(part, 0, part.length)
        : values.strings().length(values.stringIndex(row)) == part.length
            && hasAt(values, row, 0, part);
  }

  /** Whether a whole row key starts with the prefix. */
  boolean allowsKey(Values keys, int row) {
    return hasAt(keys, row, saltBytes, plain.sharedArray());
  }

  String refusal() {
    return "its key does not start with '" + text + "', the prefix that is being overwritten";
  }

  private static boolean hasAt(Values values, int row, int skip, byte[] wanted) {
    Strings strings = values.strings();
    int at = values.stringIndex(row);
    int from = strings.offset(at) + skip;
    return strings.length(at) >= skip + wanted.length
        && Arrays.equals(strings.data(), from, from + wanted.length, wanted, 0, wanted.length);
  }
}
