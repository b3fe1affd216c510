package dev.ebla.bulkload.input;

import dev.ebla.bulkload.value.Guess;
import java.io.Serializable;
import java.util.Map;

/**
 * What is in one portion.
 *
 * @param records malformed ones included
 * @param guesses for each column of text, in order of appearance
 * @param ragged whether some record omits a column that another has
 */
public record Survey(long records, Map<String, Guess> guesses, boolean ragged)
    implements Serializable {
  /** Of a portion that has types of its own. */
  public static Survey ofTyped(long records) {
    return new Survey(records, Map.of(), false);
  }
}
