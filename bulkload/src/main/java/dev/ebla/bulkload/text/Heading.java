package dev.ebla.bulkload.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.ebla.bulkload.input.Format;
import dev.ebla.bulkload.input.InputFile;
import dev.ebla.bulkload.input.InputOptions;
import dev.ebla.bulkload.value.Formulas;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * The dialect and the columns of a CSV or TSV file, as its first lines show them.
 *
 * @param names "" for a column that has none
 * @param inFile whether the first record is the header
 */
record Heading(Dialect dialect, List<String> names, boolean inFile) implements Serializable {
  private static final int SAMPLE_CHARS = 1 << 20;
  private static final int SAMPLE_RECORDS = 50;
  private static final String DELIMITERS = ",;\t|";
  private static final Pattern EXCELS_HINT = Pattern.compile("\"?sep=(.)\"?");

  /** The first records, as one dialect reads them. Blank ones are left out. */
  private record Sample(Dialect dialect, List<CsvRecord> records, int width) {
    /** Whether most records are as wide as the header. */
    boolean fits() {
      return width > 1 && width == usualWidth();
    }

    int usualWidth() {
      return records.stream()
          .skip(records.size() > 1 ? 1 : 0)
          .collect(Collectors.groupingBy(CsvRecord::getFieldCount, Collectors.counting()))
          .entrySet()
          .stream()
          .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(e -> e.getKey() == width))
          .map(Map.Entry::getKey)
          .orElse(0);
    }
  }

  /** Null if the file has no record. */
  static @Nullable Heading read(
      InputFile file, Format format, InputOptions options, Configuration conf) throws IOException {
    String head;
    int skip = options.skipLines();
    try (TextRange.Opened text = TextRange.whole(file).open(conf, options.encoding())) {
      BufferedReader lines = new BufferedReader(text.reader());
      for (int i = 0; i < skip; i++) {
        if (lines.readLine() == null) {
          throw file.failure("it has only %d lines, fewer than --skip-lines".formatted(i));
        }
      }
      char[] chars = new char[(int) Math.min(SAMPLE_CHARS, 64 * file.length())];
      head = new String(chars, 0, IOUtils.read(lines, chars));
    }
    String delimiters = format == Format.TSV ? "\t" : DELIMITERS;
    Matcher hint = EXCELS_HINT.matcher(head.lines().findFirst().orElse(""));
    if (hint.matches()) {
      delimiters = hint.group(1);
      head = head.substring(hint.end()).replaceFirst("\\A(\\r\\n|\\r|\\n)", "");
      skip++;
    }
    List<Sample> samples = new ArrayList<>();
    for (char delimiter :
        (options.delimiter() == null ? delimiters : options.delimiter().toString()).toCharArray()) {
      samples.add(sample(head, new Dialect(delimiter, options.quote(), skip, false), options));
    }
    Sample chosen = choose(file, samples);
    if (!options.header().isEmpty()) {
      return new Heading(chosen.dialect(), options.header(), false);
    }
    if (chosen.records().isEmpty()) {
      if (head.replaceAll("[\\s,;|]", "").isEmpty()) {
        return null;
      }
      throw file.failure(
          "its header has a quote that is not closed, or text after one; mend it, or pass --quote none");
    }
    checkForTitle(file, chosen);
    List<String> names = chosen.records().get(0).getFields().stream().map(String::strip).toList();
    if (names.stream().anyMatch(n -> n.indexOf(0) >= 0 || !UTF_8.newEncoder().canEncode(n))) {
      throw file.failure(
          "its header is not valid in its encoding; name the file's, as in --encoding windows-1252");
    }
    return new Heading(chosen.dialect(), names.stream().map(Formulas::unguard).toList(), true);
  }

  /** A header with a space after every delimiter shows that such spaces are padding. */
  private static Sample sample(String head, Dialect plain, InputOptions options) {
    List<CsvRecord> records = firstRecords(head, plain);
    List<String> header = options.header();
    boolean padded = false;
    if (header.isEmpty() && !records.isEmpty()) {
      header = records.get(0).getFields();
      padded = header.size() > 1 && header.stream().skip(1).allMatch(n -> n.startsWith(" "));
    }
    if (!padded && !options.trim()) {
      return new Sample(plain, records, header.size());
    }
    Dialect trimming = new Dialect(plain.delimiter(), plain.quote(), plain.skipLines(), true);
    records = firstRecords(head, trimming);
    boolean named = options.header().isEmpty() && !records.isEmpty();
    return new Sample(trimming, records, named ? records.get(0).getFieldCount() : header.size());
  }

  private static List<CsvRecord> firstRecords(String head, Dialect dialect) {
    List<CsvRecord> records = new ArrayList<>();
    try {
      Iterator<CsvRecord> all = dialect.reader().ofCsvRecord(head).iterator();
      while (records.size() < SAMPLE_RECORDS && all.hasNext()) {
        CsvRecord next = all.next();
        if (!next.getFields().stream().allMatch(String::isBlank)) {
          records.add(next);
        }
      }
      return records;
    } catch (CsvParseException e) {
      // The sample was cut short or this is not its dialect. A real fault is told when it is read.
      return records;
    }
  }

  private static Sample choose(InputFile file, List<Sample> samples) {
    List<Sample> fitting = samples.stream().filter(Sample::fits).toList();
    if (fitting.size() > 1) {
      throw file.failure(
          "its fields could be separated by '%c' or by '%c'; say which with --delimiter"
              .formatted(
                  fitting.get(0).dialect().delimiter(), fitting.get(1).dialect().delimiter()));
    }
    return fitting.isEmpty()
        ? Collections.max(
            samples, Comparator.comparingInt(Sample::width).thenComparingInt(Sample::usualWidth))
        : fitting.get(0);
  }

  /** A title has fewer fields, or fewer filled ones, than a header that follows it. */
  private static void checkForTitle(InputFile file, Sample sample) {
    CsvRecord first = sample.records().get(0);
    long most = sample.records().stream().mapToLong(Heading::filled).max().orElse(0);
    if (filled(first) >= Math.min(most, sample.usualWidth())) {
      return;
    }
    CsvRecord header =
        sample.records().stream().filter(r -> filled(r) == most).findFirst().orElseThrow();
    int skipped = sample.dialect().skipLines();
    throw file.failure(
        ("line %d names %d columns, but line %d has %d fields separated by '%c'. If the lines above it"
                + " are a title, pass --skip-lines %d; otherwise name the columns with --columns and"
                + " pass --skip-lines %d, or set --delimiter")
            .formatted(
                skipped + first.getStartingLineNumber(),
                filled(first),
                skipped + header.getStartingLineNumber(),
                most,
                sample.dialect().delimiter(),
                skipped + header.getStartingLineNumber() - 1,
                skipped + first.getStartingLineNumber()));
  }

  private static long filled(CsvRecord record) {
    return record.getFields().stream().filter(field -> !field.isBlank()).count();
  }
}
