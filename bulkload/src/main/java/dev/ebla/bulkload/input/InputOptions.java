package dev.ebla.bulkload.input;

import dev.ebla.bulkload.value.Spelling;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How to read the input.
 *
 * @param format null to go by each file's name or first bytes
 * @param delimiter null to go by each file's first lines
 * @param header the columns' names, for files that have no header; otherwise empty
 * @param nulls the texts that stand for no value in CSV and TSV
 * @param ignored the columns to leave out, as {@link #fold} gives their names
 * @param portionBytes about how much of a file is read in one piece
 */
public record InputOptions(
    @Nullable Format format,
    String encoding,
    @Nullable Character delimiter,
    char quote,
    int skipLines,
    boolean trim,
    List<String> header,
    List<String> nulls,
    Spelling spelling,
    Set<String> ignored,
    long portionBytes)
    implements Serializable {
  /** As the quote: none. No text has this character. */
  public static final char NO_QUOTE = '\uFFFF';

  /** Columns match by name, whatever its case. */
  public static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public boolean ignores(String column) {
    return ignored.contains(fold(column));
  }
}
