package dev.ebla.bulkload.text;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.Serializable;

/**
 * How one CSV or TSV file is laid out.
 *
 * @param skipLines the lines before the header, or before the first record if there is none
 * @param trim whether spaces around a field, outside any quotes, are no part of it
 */
record Dialect(char delimiter, char quote, int skipLines, boolean trim) implements Serializable {
  /** FastCSV wants one that differs from the delimiter, even though comments are off. */
  private static final char NO_COMMENTS = '\uFFFE';

  CsvReader.CsvReaderBuilder reader() {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .quoteCharacter(quote)
        .commentCharacter(NO_COMMENTS)
        .trimWhitespacesAroundQuotes(trim)
        .allowUnclosedQuote(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .maxBufferSize(TextRange.LONGEST_RECORD);
  }
}
