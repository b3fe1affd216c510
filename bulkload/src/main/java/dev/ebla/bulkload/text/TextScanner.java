package dev.ebla.bulkload.text;

import java.io.IOException;
import java.util.List;

/** Splits a range of text into records and fields. */
interface TextScanner {
  /** Adds records until the block is full or the range ends. Blank lines are none. */
  void fill(TextBlock block) throws IOException;

  /** The names of the columns that the blocks refer to so far; "" for one that has none. */
  List<String> names();

  /** A record of the current block, as a file of this format would have it. */
  String text(TextBlock block, int record);
}
