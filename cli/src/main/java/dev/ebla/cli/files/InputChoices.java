package dev.ebla.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ebla.bulkload.Input;
import dev.ebla.bulkload.input.Format;
import dev.ebla.bulkload.input.InputOptions;
import dev.ebla.cli.command.CommandException;
import dev.ebla.cli.command.Console;
import dev.ebla.cli.text.Escapes;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code load} that say how its files are written. */
final class InputChoices {
  @Option(
      names = "--input-format",
      paramLabel = "FORMAT",
      description = "csv, tsv, jsonl, avro, parquet or hbase. Default: by each file's extension.")
  private @Nullable Format format;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "A text that means no value in CSV and TSV, besides an empty field.")
  private List<String> nulls = new ArrayList<>();

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "What separates fields, or 'tab'. Default: whichever of , ; | and tab fits.")
  private @Nullable String delimiter;

  @Option(
      names = "--quote",
      paramLabel = "CHAR",
      description = "What quotes fields, or 'none'. Default: \".")
  private @Nullable String quote;

  @Option(
      names = "--skip-lines",
      paramLabel = "N",
      description = "Lines to pass over at the start of each file, such as a title.")
  private int skipLines;

  @Option(
      names = "--columns",
      paramLabel = "NAME",
      split = ",",
      description = "The columns of files that have no header.")
  private List<String> columns = new ArrayList<>();

  @Option(
      names = "--ignore-column",
      paramLabel = "NAME",
      description = "A column of the input to leave out.")
  private List<String> ignored = new ArrayList<>();

  @Option(names = "--trim", description = "Drop the spaces around fields that are not quoted.")
  private boolean trim;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Of text that has no byte order mark. Default: UTF-8.")
  private Charset encoding = UTF_8;

  @Option(
      names = "--number-format",
      paramLabel = "EXAMPLE",
      description = "1234.5 as the input would write it: 1234,5 or 1,234.5 or 1.234,5.")
  private @Nullable String numberFormat;

  @Option(
      names = "--date-format",
      paramLabel = "PATTERN",
      description = "Of dates that do not start with the year, such as d/M/yyyy.")
  private @Nullable String dateFormat;

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      description = "Of times with no offset that go into a TIMESTAMP column. Default: UTC.")
  private ZoneId zone = ZoneOffset.UTC;

  Input of(List<String> paths, Console console) {
    Input input =
        Input.of(paths.stream().map(path -> Places.of(path, console)).toList())
            .nulls(nulls)
            .skipLines(skipLines)
            .columns(columns)
            .encoding(encoding)
            .timeZone(zone);
    ignored.forEach(input::ignoreColumn);
    if (format != null) {
      input.format(format);
    }
    if (delimiter != null) {
      input.delimiter(
          Set.of("tab", "\\t").contains(delimiter) ? '\t' : character("--delimiter", delimiter));
    }
    if (quote != null) {
      input.quote(quote.equals("none") ? InputOptions.NO_QUOTE : character("--quote", quote));
    }
    if (trim) {
      input.trim();
    }
    if (numberFormat != null) {
      input.numberFormat(numberFormat);
    }
    return dateFormat == null ? input : input.dateFormat(dateFormat);
  }

  private static char character(String option, String text) {
    String plain = Escapes.parse(text).toUtf8();
    if (plain.length() != 1) {
      throw new CommandException(option + " takes one character, not '" + text + "'");
    }
    return plain.charAt(0);
  }
}
