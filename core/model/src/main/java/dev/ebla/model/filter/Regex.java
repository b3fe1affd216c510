package dev.ebla.model.filter;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.ebla.model.Bytes;
import dev.ebla.model.Limits;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An RE2 expression over bytes, which must match the whole input. Each byte is one character, so
 * {@code .} is any byte but a newline, and {@code \C} any byte. Matching takes linear time.
 */
public final class Regex implements Serializable {
  /** The most steps that an expression may have once its counted repeats are written out. */
  public static final int MAX_SIZE = 32 << 10;

  private static final long serialVersionUID = 1;
  private static final int QUOTED_BYTES = 60;

  /** Quoted text, a class, an escape, a counted repeat, or one character. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)\\\\Q.*?(?:\\\\E|$)|\\[\\^?\\]?(?:\\[:\\^?\\w+:\\]|\\\\.|[^\\]])*\\]"
              + "|\\\\[xpP]\\{\\^?\\w*\\}|\\\\.|\\{(?:\\d+,)?(\\d{1,4}),?\\}|.");

  private static final Pattern ABOVE_A_BYTE =
      Pattern.compile("\\\\x\\{0*[1-9a-fA-F][[:xdigit:]]{2,}\\}");

  private final Bytes source;
  private final int size;
  private final Pattern pattern;

  /** Throws {@link IllegalArgumentException} if the expression is malformed or too large. */
  public Regex(Bytes source) {
    Limits.check("a regex", source.size(), MAX_SIZE);
    this.source = source;
    List<Token> tokens = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    for (Matcher token = TOKEN.matcher(latin1(source)); token.find(); ) {
      String found = token.group();
      if (!found.startsWith("\\Q") && ABOVE_A_BYTE.matcher(found).find()) {
        throw refused("it matches bytes, which end at \\xFF");
      }
      tokens.add(new Token(found, token.group(1)));
      text.append(found.equals("\\C") ? "(?s:.)" : found);
    }
    size = expandedSize(tokens);
    try {
      pattern = Pattern.compile(text.toString());
    } catch (PatternSyntaxException e) {
      throw refused(e.getDescription());
    } catch (StackOverflowError e) {
      throw refused("it is nested too deeply");
    }
  }

  /** A character outside ASCII stands for its bytes in UTF-8. */
  public static Regex of(String source) {
    return new Regex(Bytes.utf8(source));
  }

  private record Token(String text, @Nullable String repeats) {}

  /** RE2/J writes counted repeats out with no limit, so nested ones could fill the heap. */
  private int expandedSize(List<Token> tokens) {
    Deque<Integer> groupStarts = new ArrayDeque<>();
    int total = 0;
    int operandStart = 0;
    for (Token token : tokens) {
      String text = token.text();
      if (token.repeats() != null) {
        total += (total - operandStart) * Math.max(0, Integer.parseInt(token.repeats()) - 1);
      } else if (text.equals("(")) {
        groupStarts.push(total);
      } else if (text.equals(")") && !groupStarts.isEmpty()) {
        operandStart = groupStarts.pop();
      } else if (!"*+?".contains(text)) {
        operandStart = total;
      }
      total += text.startsWith("\\Q") ? text.length() : 1;
      if (total > MAX_SIZE) {
        throw refused("its repeats come to more than " + MAX_SIZE + " steps");
      }
    }
    return total;
  }

  public Bytes source() {
    return source;
  }

  int size() {
    return size;
  }

  public boolean matches(Bytes input) {
    try {
      return pattern.matches(latin1(input));
    } catch (StackOverflowError e) {
      // RE2/J recurses once for each optional part in a row.
      throw refused("it has too many optional parts in a row");
    }
  }

  private static String latin1(Bytes bytes) {
    return new String(bytes.sharedArray(), ISO_8859_1);
  }

  private IllegalArgumentException refused(String why) {
    String text = source.toUtf8().replace("\n", "\\n").replace("\r", "\\r");
    String quoted = text.length() > QUOTED_BYTES ? text.substring(0, QUOTED_BYTES) + "..." : text;
    return new IllegalArgumentException("bad regex '" + quoted + "': " + why);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Regex regex && source.equals(regex.source);
  }

  @Override
  public int hashCode() {
    return source.hashCode();
  }

  @Override
  public String toString() {
    return source.toString();
  }
}
