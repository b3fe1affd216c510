package dev.ebla.bulkload.value;

import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.ColumnType.Member;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the values of a column of text have in common. Each value rules types out, so guesses from
 * different parts of the input can be merged, in any grouping, to the same result.
 */
public final class Guess implements Serializable {
  /** Objects with more keys than this are maps in disguise. */
  public static final int MOST_FIELDS = 2000;

  static final int BOOLEAN = 1;
  static final int LONG = 1 << 1;
  static final int DOUBLE = 1 << 2;
  static final int DECIMAL = 1 << 3;
  static final int DATE = 1 << 4;
  static final int TIME = 1 << 5;
  static final int LOCAL_TIMESTAMP = 1 << 6;
  static final int TIMESTAMP = 1 << 7;
  static final int ARRAY = 1 << 8;
  static final int OBJECT = 1 << 9;
  static final int STRING = 1 << 10;

  /** A number or a date in some spelling, though maybe not the one that the load was told. */
  static final int SOME_NUMBER = 1 << 11;

  static final int SOME_DATE = 1 << 12;

  private static final long serialVersionUID = 1;
  private static final int ANYTHING = -1;
  private static final int MOST_DIGITS = 38;

  private int possible = ANYTHING;
  private boolean hasFiniteNumber;
  private boolean hasTime;
  private boolean hasNanos;
  private int wholeDigits;
  private int scale;
  private @Nullable String firstText;
  private @Nullable Guess element;
  private final LinkedHashMap<String, Guess> fields = new LinkedHashMap<>();

  boolean allows(int types) {
    return (possible & types) != 0;
  }

  void limitTo(int types) {
    possible &= types;
  }

  void addNumber(int whole, int places) {
    hasFiniteNumber = true;
    wholeDigits = Math.max(wholeDigits, whole);
    scale = Math.max(scale, places);
  }

  void addTime(boolean nanos) {
    hasTime = true;
    hasNanos |= nanos;
  }

  /** Remembers the first value that is nothing but text. */
  void addText(char[] text, int from, int to) {
    if (firstText == null) {
      firstText = new String(text, from, Math.min(to - from, 100));
    }
  }

  Guess element() {
    if (element == null) {
      element = new Guess();
    }
    return element;
  }

  /** Null once there are too many. */
  @Nullable Guess field(String name) {
    return fields.size() > MOST_FIELDS ? null : fields.computeIfAbsent(name, key -> new Guess());
  }

  /** Takes in the guess from a later part of the input. */
  public void add(Guess later) {
    possible &= later.possible;
    hasFiniteNumber |= later.hasFiniteNumber;
    hasTime |= later.hasTime;
    hasNanos |= later.hasNanos;
    wholeDigits = Math.max(wholeDigits, later.wholeDigits);
    scale = Math.max(scale, later.scale);
    firstText = firstText == null ? later.firstText : firstText;
    if (later.element != null) {
      element().add(later.element);
    }
    later.fields.forEach((name, guess) -> {
      Guess own = field(name);
      if (own != null) {
        own.add(guess);
      }
    });
  }

  public boolean hasNoValue() {
    return possible == ANYTHING;
  }

  /** For a column that has numbers and yet is text: a value that made it so. */
  @Nullable String textAmongNumbers() {
    return hasFiniteNumber && !allows(LONG | DOUBLE | DECIMAL) ? firstText : null;
  }

  /** For a column that has come out as text: why, if it may have been meant as something else. */
  public @Nullable String whyText() {
    if (firstText == null) {
      return hasTime ? "not all of its dates and times have one form: see --type" : null;
    }
    return hasFiniteNumber || hasTime
        ? "has %s, but also %s: see --null and --type"
            .formatted(hasFiniteNumber ? "numbers" : "dates", BadValueException.quote(firstText))
        : null;
  }

  /** Throws {@link IllegalArgumentException} if the user has to say. */
  public ColumnType type(String column) {
    if (hasNoValue()) {
      return ColumnType.STRING;
    }
    if (allows(ARRAY)) {
      return ColumnType.array(element().type(column));
    }
    if (allows(OBJECT)) {
      return objectType(column);
    }
    ColumnType scalar = scalarType();
    if (scalar != null) {
      return scalar;
    }
    if (!allows(STRING)) {
      throw new IllegalArgumentException(
          "column '%1$s' has JSON values that no one type holds; pass --type %1$s=STRING to keep them as text"
              .formatted(column));
    }
    if (firstText != null && allows(SOME_NUMBER | SOME_DATE)) {
      String option =
          allows(SOME_NUMBER)
              ? OtherSpellings.numberOption(firstText)
              : OtherSpellings.dateOption(firstText);
      if (option != null) {
        throw new IllegalArgumentException(
            "column '%1$s' has %2$s written like '%3$s'; pass %4$s to read them, or --type %1$s=STRING to keep them as text"
                .formatted(column, allows(SOME_NUMBER) ? "numbers" : "dates", firstText, option));
      }
    }
    return ColumnType.STRING;
  }

  private ColumnType objectType(String column) {
    if (fields.size() > MOST_FIELDS) {
      throw new IllegalArgumentException(
          "the objects in column '%1$s' have over %2$d different keys; pass --type '%1$s=MAP<STRING,...>' or --type %1$s=STRING"
              .formatted(column, MOST_FIELDS));
    }
    List<Member> members = new ArrayList<>();
    fields.forEach((name, guess) -> members.add(new Member(name, guess.type(column))));
    return members.isEmpty()
        ? ColumnType.map(ColumnType.STRING, ColumnType.STRING)
        : ColumnType.struct(members);
  }

  private @Nullable ColumnType scalarType() {
    if (allows(BOOLEAN)) {
      return ColumnType.BOOLEAN;
    } else if (allows(LONG)) {
      return ColumnType.LONG;
    } else if (allows(DECIMAL)
        && scale == 0
        && wholeDigits > ColumnType.LONG_DIGITS
        && wholeDigits <= MOST_DIGITS) {
      return ColumnType.decimal(MOST_DIGITS, 0);
    } else if (allows(DOUBLE) && (hasFiniteNumber || !allows(STRING))) {
      return ColumnType.DOUBLE;
    } else if (allows(DECIMAL) && wholeDigits + scale <= MOST_DIGITS) {
      return ColumnType.decimal(MOST_DIGITS, scale);
    } else if (allows(DATE)) {
      return ColumnType.DATE;
    } else if (allows(TIME)) {
      return ColumnType.TIME;
    } else if (allows(LOCAL_TIMESTAMP)) {
      return hasNanos ? ColumnType.TIMESTAMP_NTZ_NANOS : ColumnType.TIMESTAMP_NTZ;
    } else if (allows(TIMESTAMP)) {
      return hasNanos ? ColumnType.TIMESTAMP_NANOS : ColumnType.TIMESTAMP;
    }
    return null;
  }
}
