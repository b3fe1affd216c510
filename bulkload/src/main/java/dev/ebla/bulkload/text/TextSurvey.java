package dev.ebla.bulkload.text;

import dev.ebla.bulkload.input.InputOptions;
import dev.ebla.bulkload.input.Survey;
import dev.ebla.bulkload.value.Guess;
import dev.ebla.bulkload.value.Guesser;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Looks at every value of a portion, to learn its columns and their types. */
final class TextSurvey {
  private final TextScanner scanner;
  private final InputOptions options;
  private final Predicate<String> typed;
  private final Guesser guesser;
  private final List<Guess> guesses = new ArrayList<>();
  private final BitSet unwanted = new BitSet();
  private final LongArrayList mentions = new LongArrayList();
  private long records;
  private long wellFormed;

  TextSurvey(TextScanner scanner, InputOptions options, Predicate<String> typed) {
    this.scanner = scanner;
    this.options = options;
    this.typed = typed;
    guesser = new Guesser(options.spelling());
  }

  void add(TextBlock block) throws IOException {
    for (String name : scanner.names().subList(guesses.size(), scanner.names().size())) {
      unwanted.set(guesses.size(), options.ignores(name) || typed.test(InputOptions.fold(name)));
      guesses.add(new Guess());
      mentions.add(0);
    }
    records += block.records();
    for (int record = 0; record < block.records(); record++) {
      if (block.problems.isEmpty() || !block.problems.containsKey(record)) {
        wellFormed++;
        for (int i = block.firstField(record); i < block.firstField(record + 1); i++) {
          addField(block, i);
        }
      }
    }
  }

  private void addField(TextBlock block, int field) throws IOException {
    int column = block.column(field);
    mentions.elements()[column]++;
    if (unwanted.get(column)) {
      return;
    }
    Guess guess = guesses.get(column);
    int start = block.start(field);
    int end = block.end(field);
    switch (block.kind(field)) {
      case TextBlock.FIELD -> guesser.addField(guess, block.chars(), start, end);
      case TextBlock.JSON_STRING -> guesser.addJsonString(guess, block.chars(), start, end);
      case TextBlock.JSON_LITERAL -> guesser.addJsonLiteral(guess, block.chars(), start, end);
      case TextBlock.JSON_NESTED -> guesser.addJsonNested(guess, block.chars(), start, end);
      default -> {}
    }
  }

  /** A key that only malformed records have is no column. */
  Survey finish(boolean mayBeRagged) {
    Map<String, Guess> found = new LinkedHashMap<>();
    boolean ragged = false;
    for (int column = 0; column < guesses.size(); column++) {
      String name = scanner.names().get(column);
      if (mentions.getLong(column) > 0 && !name.isEmpty() && !options.ignores(name)) {
        found.put(name, guesses.get(column));
        ragged |= mayBeRagged && mentions.getLong(column) < wellFormed;
      }
    }
    return new Survey(records, found, ragged);
  }
}
