package dev.ebla.bulkload.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.ebla.bulkload.input.InputFile;
import dev.ebla.bulkload.input.InputOptions;
import dev.ebla.bulkload.input.Packing;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a file of text between records. Only reading from the start can tell whether a line break is
 * within quotes, but following the quotes is many times as fast as parsing. It also counts the
 * lines, so that every error can name its own.
 */
final class Divider {
  private static final int FIELD_START = 0;
  private static final int UNQUOTED = 1;
  private static final int QUOTED = 2;
  private static final int NONE = Integer.MAX_VALUE;
  private static final byte[] MARK = "\uFEFF".getBytes(UTF_8);

  private final InputFile file;
  private final InputOptions options;
  private final int delimiter;
  private final int quote;
  private final int skipLines;
  private final boolean trim;
  private final List<TextRange> ranges = new ArrayList<>();
  private int state = FIELD_START;
  private byte previous;
  private long line = 1;
  private long start;
  private long startLine = 1;

  /**
   * @param dialect null if every line is a record
   */
  private Divider(InputFile file, InputOptions options, @Nullable Dialect dialect) {
    this.file = file;
    this.options = options;
    delimiter = dialect == null ? NONE : dialect.delimiter();
    quote = dialect == null ? NONE : dialect.quote();
    skipLines = dialect == null ? 0 : dialect.skipLines();
    trim = dialect != null && dialect.trim();
  }

  static List<TextRange> divide(
      InputFile file, InputOptions options, @Nullable Dialect dialect, Configuration conf)
      throws IOException {
    Divider divider = new Divider(file, options, dialect);
    if (file.length() <= options.portionBytes() || !divider.canCut(dialect, conf)) {
      return List.of(TextRange.whole(file));
    }
    try (InputStream in = file.open(conf)) {
      byte[] buffer = new byte[1 << 20];
      for (long at = 0; at < file.length(); ) {
        int count = in.readNBytes(buffer, 0, (int) Math.min(buffer.length, file.length() - at));
        if (count == 0) {
          throw new EOFException();
        }
        boolean marked = at == 0 && Arrays.equals(buffer, 0, MARK.length, MARK, 0, MARK.length);
        divider.follow(buffer, marked ? MARK.length : 0, count, at);
        at += count;
      }
    }
    divider.cut(file.length());
    return divider.ranges;
  }

  /** Each character that matters must be one byte that means nothing else. */
  private boolean canCut(@Nullable Dialect dialect, Configuration conf) throws IOException {
    try (TextRange.Opened text = TextRange.whole(file).open(conf, options.encoding())) {
      String name = text.charset().name();
      return file.packing() == Packing.NONE
          && text.charset().equals(Charset.forName(options.encoding()))
          && name.matches("UTF-8|US-ASCII|ISO-8859-\\d+|windows-125\\d")
          && (dialect == null
              || (delimiter <= Ascii.MAX
                  && (quote <= Ascii.MAX || quote == InputOptions.NO_QUOTE)));
    }
  }

  private void follow(byte[] bytes, int from, int to, long offset) {
    for (int i = from; i < to; i++) {
      byte next = bytes[i];
      if (next == '\n' || next == '\r') {
        line += next == '\n' && (i > from ? bytes[i - 1] : previous) == '\r' ? 0 : 1;
        state = state == QUOTED ? QUOTED : FIELD_START;
        long end = offset + i + 1;
        if (next == '\n' && state != QUOTED && end - start >= options.portionBytes()) {
          cutAfterHeader(end);
        }
      } else if (next == quote) {
        // A closing quote leads to FIELD_START, from where a doubled one opens again.
        state =
            state == FIELD_START && line > skipLines
                ? QUOTED
                : state == QUOTED ? FIELD_START : UNQUOTED;
      } else if (state != QUOTED && !(trim && next != delimiter && next >= 0 && next <= ' ')) {
        state = next == delimiter ? FIELD_START : UNQUOTED;
      }
    }
    previous = bytes[to - 1];
  }

  private void cutAfterHeader(long end) {
    if (line > skipLines + 1 && end < file.length()) {
      cut(end);
    }
  }

  private void cut(long end) {
    ranges.add(new TextRange(file, start, end, startLine));
    start = end;
    startLine = line;
  }
}
