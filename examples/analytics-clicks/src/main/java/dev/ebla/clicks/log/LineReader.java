package dev.ebla.clicks.log;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.Reader;

/** Cuts text into lines in bounded memory, which {@code BufferedReader} does not promise. */
final class LineReader {
  /** Apache allows a request and each header 8 KB, which escapes can make four times as long. */
  static final int MAX_LINE = 128 << 10;

  /** Joined files have byte order marks inside, and a log truncated in place starts with NULs. */
  private static final CharMatcher PADDING = CharMatcher.anyOf(" \t\0\uFEFF").precomputed();

  private final Reader in;
  private final char[] buffer = new char[64 << 10];
  private final StringBuilder line = new StringBuilder();
  private int position;
  private int limit;
  private long number;
  private boolean afterReturn;
  private boolean ended;

  LineReader(Reader in) {
    this.in = in;
  }

  /** Moves to the next line that is not blank. */
  boolean next() throws IOException {
    do {
      readLine();
    } while (line.isEmpty() && ended);
    return !line.isEmpty();
  }

  /** The line, without padding at either end. */
  String text() throws UnreadableLineException {
    if (line.length() > MAX_LINE) {
      throw new UnreadableLineException("it is longer than " + MAX_LINE + " characters");
    }
    return PADDING.trimTrailingFrom(line);
  }

  String start(int length) {
    return line.substring(0, Math.min(length, line.length()));
  }

  long number() {
    return number;
  }

  /** Whether a line break followed the line. */
  boolean ended() {
    return ended;
  }

  private void readLine() throws IOException {
    line.setLength(0);
    number++;
    ended = false;
    while (!ended && fill()) {
      if (afterReturn && buffer[position] == '\n') {
        position++;
      }
      while (line.isEmpty() && position < limit && PADDING.matches(buffer[position])) {
        position++;
      }
      int start = position;
      while (position < limit && buffer[position] != '\n' && buffer[position] != '\r') {
        position++;
      }
      if (line.length() <= MAX_LINE) {
        line.append(buffer, start, position - start);
      }
      ended = position < limit;
      afterReturn = ended && buffer[position++] == '\r';
    }
  }

  private boolean fill() throws IOException {
    if (position >= limit) {
      position = 0;
      limit = in.read(buffer);
    }
    return limit > 0;
  }
}
