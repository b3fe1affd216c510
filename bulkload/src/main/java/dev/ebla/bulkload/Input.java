package dev.ebla.bulkload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ebla.bulkload.input.Format;
import dev.ebla.bulkload.input.InputOptions;
import dev.ebla.bulkload.value.Spelling;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The files to load, and how to read them. The defaults read clean files of every format. */
public final class Input {
  private final List<Path> paths;
  private final Set<String> ignored = new HashSet<>();
  private @Nullable Format format;
  private String encoding = UTF_8.name();
  private @Nullable Character delimiter;
  private char quote = '"';
  private int skipLines;
  private boolean trim;
  private List<String> header = List.of();
  private List<String> nulls = List.of();
  private Spelling spelling = Spelling.PLAIN;
  private long portionBytes = 32 << 20;

  private Input(List<Path> paths) {
    if (paths.isEmpty()) {
      throw new IllegalArgumentException("name at least one file or folder to load");
    }
    this.paths = List.copyOf(paths);
  }

  /** Files, globs and folders. One with no scheme is on the default file system. */
  public static Input of(List<Path> paths) {
    return new Input(paths);
  }

  public static Input of(String... paths) {
    return of(Arrays.stream(paths).map(Path::new).toList());
  }

  /** For files whose names and first bytes do not tell. */
  public Input format(Format newFormat) {
    format = newFormat;
    return this;
  }

  /** Of text that has no byte order mark. */
  public Input encoding(Charset charset) {
    encoding = charset.name();
    return this;
  }

  public Input delimiter(char character) {
    delimiter = character;
    return this;
  }

  /** {@link InputOptions#NO_QUOTE} makes quotes plain text. */
  public Input quote(char character) {
    quote = character;
    return this;
  }

  /** Lines at the start of each file of text, such as a title. */
  public Input skipLines(int lines) {
    if (lines < 0) {
      throw new IllegalArgumentException("cannot skip " + lines + " lines");
    }
    skipLines = lines;
    return this;
  }

  /** Drops the spaces around fields that are not quoted. */
  public Input trim() {
    trim = true;
    return this;
  }

  /** Names the columns of CSV and TSV files that have no header. */
  public Input columns(List<String> names) {
    header = List.copyOf(names);
    return this;
  }

  /** What stands for no value in CSV and TSV, besides an empty field. */
  public Input nulls(List<String> texts) {
    nulls = List.copyOf(texts);
    return this;
  }

  /** 1234.5 as the input would write it, such as {@code 1.234,5}. */
  public Input numberFormat(String example) {
    spelling = spelling.withNumbersLike(example);
    return this;
  }

  /** A pattern of {@link DateTimeFormatter}, such as {@code d/M/yyyy}. */
  public Input dateFormat(String pattern) {
    spelling = spelling.withDatesLike(pattern);
    return this;
  }

  /** Of times with no offset that go into a TIMESTAMP column. By default UTC. */
  public Input timeZone(ZoneId zone) {
    spelling = spelling.in(zone);
    return this;
  }

  public Input ignoreColumn(String name) {
    ignored.add(InputOptions.fold(name));
    return this;
  }

  /** About how large the pieces are into which a file is cut, so that tasks can share it. */
  public Input portionBytes(long bytes) {
    portionBytes = Math.max(1, bytes);
    return this;
  }

  List<Path> paths() {
    return paths;
  }

  InputOptions options() {
    return new InputOptions(
        format,
        encoding,
        delimiter,
        quote,
        skipLines,
        trim,
        header,
        nulls,
        spelling,
        Set.copyOf(ignored),
        portionBytes);
  }
}
