package dev.ebla.bulkload.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.nio.CharBuffer;
import java.util.Objects;

/** Finds which types a value allows. One thread uses it at a time. */
public final class Guesser {
  private static final int NUMBERS = Guess.LONG | Guess.DOUBLE | Guess.DECIMAL;
  private static final int TIMES =
      Guess.DATE | Guess.TIME | Guess.LOCAL_TIMESTAMP | Guess.TIMESTAMP;

  private final NumberText number;
  private final NumberText jsonNumber = new NumberText(Spelling.PLAIN);
  private final TimeText time;

  public Guesser(Spelling spelling) {
    number = new NumberText(spelling);
    time = new TimeText(spelling);
  }

  /** A field of a CSV file, or a part of a folder's name. */
  public void addField(Guess guess, char[] text, int first, int last) {
    int from = TextParser.startOf(text, first, last);
    int to = TextParser.endOf(text, from, last);
    if (from == to) {
      return;
    }
    int types = 0;
    // Numbers are looked for until one is found, even in a column of text, to tell the user.
    if (guess.textAmongNumbers() == null || guess.allows(Guess.SOME_NUMBER)) {
      if (number.scan(text, from, to) && !number.looksLikeCode()) {
        types = numberTypes(guess, number) | Guess.SOME_NUMBER;
      } else if (guess.allows(Guess.DOUBLE) && isSpecial(text, from, to)) {
        types = Guess.DOUBLE | Guess.SOME_NUMBER;
      }
    }
    if (types == 0 && guess.allows(Guess.BOOLEAN) && TextParser.truth(text, from, to) >= 0) {
      types = Guess.BOOLEAN;
    }
    if (types == 0 && guess.allows(TIMES | Guess.SOME_DATE) && time.scan(text, from, to)) {
      types = timeTypes(guess) | Guess.SOME_DATE;
    }
    guess.limitTo(Guess.STRING | (types == 0 ? otherSpellings(guess, text, from, to) : types));
  }

  /** A string of JSON is text, unless it is a time, for which JSON has no other form. */
  public void addJsonString(Guess guess, char[] text, int from, int to) {
    boolean isTime = guess.allows(TIMES) && time.scan(text, from, to);
    int types = isTime ? timeTypes(guess) : 0;
    if (guess.allows(Guess.DOUBLE) && isSpecial(text, from, to)) {
      types = Guess.DOUBLE;
    }
    guess.limitTo(Guess.STRING | types);
  }

  /** A number, true or false of JSON. */
  public void addJsonLiteral(Guess guess, char[] text, int from, int to) {
    if (jsonNumber.scan(text, from, to)) {
      guess.limitTo(numberTypes(guess, jsonNumber));
    } else {
      guess.limitTo(TextParser.truth(text, from, to) >= 0 ? Guess.BOOLEAN : Guess.DOUBLE);
    }
  }

  /** An array or object of JSON, which is known to be well formed. */
  public void addJsonNested(Guess guess, char[] text, int from, int to) throws IOException {
    try (JsonParser json = Json.FACTORY.createParser(text, from, to - from)) {
      json.nextToken();
      add(guess, json);
    }
  }

  private void add(Guess guess, JsonParser json) throws IOException {
    JsonToken token = json.currentToken();
    if (token == JsonToken.START_ARRAY) {
      guess.limitTo(Guess.ARRAY);
      while (json.nextToken() != JsonToken.END_ARRAY) {
        add(guess.element(), json);
      }
    } else if (token == JsonToken.START_OBJECT) {
      guess.limitTo(Guess.OBJECT);
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        json.nextToken();
        add(Objects.requireNonNullElseGet(guess.field(name), Guess::new), json);
      }
    } else if (token != JsonToken.VALUE_NULL) {
      char[] text = json.getTextCharacters();
      int from = json.getTextOffset();
      if (token == JsonToken.VALUE_STRING) {
        addJsonString(guess, text, from, from + json.getTextLength());
      } else {
        addJsonLiteral(guess, text, from, from + json.getTextLength());
      }
    }
  }

  private static boolean isSpecial(char[] text, int from, int to) {
    return !Double.isFinite(NumberText.special(text, from, to));
  }

  private static int otherSpellings(Guess guess, char[] text, int from, int to) {
    guess.addText(text, from, to);
    if (!guess.allows(Guess.SOME_NUMBER | Guess.SOME_DATE)) {
      return 0;
    }
    CharSequence value = CharBuffer.wrap(text, from, to - from);
    if (OtherSpellings.isNumber(value)) {
      return Guess.SOME_NUMBER;
    }
    return OtherSpellings.isDate(value) ? Guess.SOME_DATE : 0;
  }

  private static int numberTypes(Guess guess, NumberText scanned) {
    guess.addNumber(scanned.wholeDigits(), scanned.scale());
    if (!guess.allows(NUMBERS)) {
      return 0;
    }
    return Guess.DECIMAL
        | (scanned.isLong() ? Guess.LONG : 0)
        | (guess.allows(Guess.DOUBLE) && scanned.isDouble() ? Guess.DOUBLE : 0);
  }

  private int timeTypes(Guess guess) {
    guess.addTime(time.nanoOfDay % 1000 != 0);
    if (!time.hasDate || !time.hasTime) {
      return time.hasDate ? Guess.DATE : Guess.TIME;
    }
    return time.hasOffset ? Guess.TIMESTAMP : Guess.LOCAL_TIMESTAMP;
  }
}
