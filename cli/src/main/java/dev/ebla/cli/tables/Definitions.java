package dev.ebla.cli.tables;

import dev.ebla.model.Bytes;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.TableSchema;
import java.util.function.BiConsumer;

/** Reads the arguments of {@code create} and {@code alter}. */
final class Definitions {
  static final String FAMILY = "NAME[:RULE]";
  static final String COLUMN = "[FAMILY:]NAME=TYPE";
  static final String RULES =
      "all (the default), versions=3, age=30d, or rules joined by 'or' and 'and'.";

  record Pair(String left, String right) {}

  private Definitions() {}

  /** Cuts {@code text} at its first separator. The error shows {@code form}. */
  static Pair pair(String text, char separator, String form) {
    int at = text.indexOf(separator);
    if (at < 1 || at == text.length() - 1) {
      throw new IllegalArgumentException("'" + text + "' is not of the form " + form);
    }
    return new Pair(text.substring(0, at), text.substring(at + 1));
  }

  static void family(String text, BiConsumer<String, GcRule> taker) {
    String[] parts = text.split(":", 2);
    taker.accept(parts[0], parts.length == 1 ? GcRule.KEEP_ALL : GcRule.parse(parts[1]));
  }

  static Field.Column column(String text) {
    Pair typed = pair(text, '=', COLUMN);
    Pair place =
        typed.left().contains(":")
            ? pair(typed.left(), ':', "FAMILY:NAME")
            : new Pair(TableSchema.DEFAULT_FAMILY, typed.left());
    return new Field.Column(
        place.right(), ColumnType.parse(typed.right()), place.left(), Bytes.utf8(place.right()));
  }
}
