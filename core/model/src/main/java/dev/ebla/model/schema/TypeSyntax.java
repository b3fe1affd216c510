package dev.ebla.model.schema;

import static java.util.stream.Collectors.joining;

import dev.ebla.model.schema.ColumnType.Kind;
import dev.ebla.model.schema.ColumnType.Member;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A {@link ColumnType} as text. It is stored in this form. */
final class TypeSyntax {
  private static final int MAX_DEPTH = 64;
  private static final Pattern WORD = Pattern.compile("\\w+");
  private static final Pattern TOKEN =
      Pattern.compile("\\s*+(\\w++|`(?:[^`]++|``)*+`|[<>(),:]|\\z)");
  private static final Map<String, Kind> SYNONYMS =
      Map.of(
          "TINYINT", Kind.BYTE, "SMALLINT", Kind.SHORT, "INTEGER", Kind.INT, "BIGINT", Kind.LONG);

  private final String text;
  private int position;
  private String next = "";

  private TypeSyntax(String text) {
    this.text = text;
  }

  static String format(ColumnType type) {
    String parameters = "";
    if (type.kind() == Kind.DECIMAL) {
      parameters = "(" + type.precision() + "," + type.scale() + ")";
    } else if (type.isNested()) {
      parameters =
          type.members().stream()
              .map(m -> (type.kind() == Kind.STRUCT ? quote(m.name()) + ":" : "") + m.type())
              .collect(joining(",", "<", ">"));
    }
    return type.kind()
        + parameters
        + (type.sqlName().isEmpty() ? "" : " AS " + quote(type.sqlName()));
  }

  static ColumnType parse(String text) {
    TypeSyntax parser = new TypeSyntax(text);
    parser.take();
    ColumnType type = parser.type(0);
    parser.expect("");
    return type;
  }

  private static String quote(String name) {
    return WORD.matcher(name).matches() ? name : "`" + name.replace("`", "``") + "`";
  }

  private ColumnType type(int depth) {
    String word = take().toUpperCase(Locale.ROOT);
    Kind kind =
        Arrays.stream(Kind.values())
            .filter(known -> known.name().equals(word) || known == SYNONYMS.get(word))
            .findFirst()
            .orElseThrow(this::malformed);
    int precision = 0;
    int scale = 0;
    if (kind == Kind.DECIMAL) {
      expect("(");
      precision = digits();
      scale = accept(",") ? digits() : 0;
      expect(")");
    }
    List<Member> members = new ArrayList<>();
    if (depth < MAX_DEPTH && accept("<")) {
      do {
        String name = "";
        if (kind == Kind.STRUCT) {
          name = name();
          expect(":");
        }
        members.add(new Member(name, type(depth + 1)));
      } while (accept(","));
      expect(">");
    } else if (next.equals("<")) {
      throw new IllegalArgumentException("types nest " + MAX_DEPTH + " deep at most");
    }
    return new ColumnType(kind, precision, scale, members, accept("AS") ? name() : "");
  }

  private int digits() {
    if (!next.matches("\\d{1,9}")) {
      throw malformed();
    }
    return Integer.parseInt(take());
  }

  private String name() {
    String name = take();
    if (name.startsWith("`")) {
      return name.substring(1, name.length() - 1).replace("``", "`");
    }
    if (!WORD.matcher(name).matches()) {
      throw malformed();
    }
    return name;
  }

  private void expect(String token) {
    if (!accept(token)) {
      throw malformed();
    }
  }

  private boolean accept(String token) {
    boolean found = next.equalsIgnoreCase(token);
    if (found) {
      take();
    }
    return found;
  }

  private String take() {
    Matcher token = TOKEN.matcher(text).region(position, text.length());
    if (!token.lookingAt()) {
      throw malformed();
    }
    String taken = next;
    next = token.group(1);
    position = token.end();
    return taken;
  }

  private IllegalArgumentException malformed() {
    return new IllegalArgumentException(
        "'%s' is not a type; write one of %s, as in DECIMAL(9,2), MAP<STRING,LONG> or STRUCT<a:INT,b:DATE>"
            .formatted(text, List.of(Kind.values())));
  }
}
