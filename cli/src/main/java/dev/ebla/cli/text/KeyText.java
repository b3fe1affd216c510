package dev.ebla.cli.text;

import static java.util.stream.Collectors.joining;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.KeyCodec;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's row keys as text. A raw key is its bytes, with {@link Escapes}. A typed key is its
 * parts joined by commas; where there are several, a comma inside one is {@code \x2C}.
 */
public final class KeyText {
  private final @Nullable TypedSchema typed;

  public KeyText(TableSchema schema) {
    typed = schema.typed();
  }

  /** The key of one row. */
  public Bytes parseRow(String text) {
    if (typed == null) {
      return Escapes.parse(text);
    }
    List<Object> parts = parts(typed, text);
    if (parts.size() < typed.key().size()) {
      throw wrongParts(typed, text);
    }
    return typed.encodeKey(parts);
  }

  /**
   * A place between rows, for which the leading parts of a typed key are enough: in a salted table,
   * at least the salted ones.
   */
  public Bytes parseBound(String text) {
    return typed == null ? Escapes.parse(text) : typed.encodeKey(parts(typed, text));
  }

  /** The rows that have a prefix and lie from a start up to an end. Any may be left out. */
  public RowSet parseRows(@Nullable String prefix, @Nullable String start, @Nullable String end) {
    RowSet plain =
        RowSet.of(
            new RowRange(
                    start == null ? Bytes.EMPTY : plainBound(start),
                    end == null ? null : plainBound(end))
                .intersect(RowRange.prefix(parsePrefix(prefix == null ? "" : prefix))));
    return typed == null ? plain : typed.keyLayout().rowsOf(plain);
  }

  private Bytes plainBound(String text) {
    return typed == null ? Escapes.parse(text) : typed.keyLayout().plainKey(parts(typed, text));
  }

  /**
   * What keys start with, after any salt. The last part may be empty, or the beginning of a string.
   */
  public Bytes parsePrefix(String text) {
    if (typed == null || text.isEmpty()) {
      return Escapes.parse(text);
    }
    boolean endsBetweenParts = typed.key().size() > 1 && text.endsWith(",");
    if (endsBetweenParts) {
      return plainBound(text.substring(0, text.length() - 1));
    }
    List<Object> parts = parts(typed, text);
    int last = parts.size() - 1;
    Field lastPart = typed.key().get(last);
    if (lastPart.type().javaType() != String.class && lastPart.type().javaType() != Bytes.class) {
      return typed.keyLayout().plainKey(parts);
    }
    Bytes beginning = lastPart.type().encode(parts.get(last));
    ByteWriter open = new ByteWriter();
    KeyCodec.writeStringPrefix(open, beginning.sharedArray(), 0, beginning.size());
    return typed.keyLayout().plainKey(parts.subList(0, last)).concat(open.toBytes());
  }

  /** A row's key, as a value to print. */
  public Object showRow(Bytes key) {
    return typed == null ? key : show(typed, typed.decodeKey(key));
  }

  /** A tablet's bound, as a value to print: leading parts if it is made of such, or else bytes. */
  public Object showBound(Bytes bound) {
    return typed == null ? bound : showLeading(typed, typed.key().size(), bound);
  }

  private static Object showLeading(TypedSchema typed, int count, Bytes bound) {
    if (count < Math.max(1, typed.salt().parts())) {
      return bound;
    }
    try {
      TypedSchema leading = typed.withFields(List.copyOf(typed.key().subList(0, count)));
      return show(typed, leading.decodeKey(bound));
    } catch (IllegalArgumentException notThatManyParts) {
      return showLeading(typed, count - 1, bound);
    }
  }

  private static Object show(TypedSchema typed, List<Object> parts) {
    List<Object> shown =
        parts.stream().map(part -> part instanceof String text ? Bytes.utf8(text) : part).toList();
    if (typed.key().size() == 1) {
      return shown.get(0);
    }
    return shown.stream()
        .map(part -> part instanceof Bytes bytes ? Escapes.format(bytes) : part.toString())
        .map(part -> part.replace(",", Escapes.all(",")))
        .collect(joining(","));
  }

  private static List<Object> parts(TypedSchema typed, String text) {
    String[] texts = typed.key().size() == 1 ? new String[] {text} : text.split(",", -1);
    if (texts.length > typed.key().size()) {
      throw wrongParts(typed, text);
    }
    List<Object> parts = new ArrayList<>();
    for (int i = 0; i < texts.length; i++) {
      parts.add(TypedText.parse(typed.key().get(i), texts[i]));
    }
    return parts;
  }

  private static IllegalArgumentException wrongParts(TypedSchema typed, String text) {
    return new IllegalArgumentException(
        "'%s' is not a key of this table; write %s, with \\x2C for a comma inside a part"
            .formatted(text, typed.key().stream().map(Field::name).collect(joining(","))));
  }
}
