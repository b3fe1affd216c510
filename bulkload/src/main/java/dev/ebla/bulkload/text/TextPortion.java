package dev.ebla.bulkload.text;

import dev.ebla.bulkload.input.Contents;
import dev.ebla.bulkload.input.Format;
import dev.ebla.bulkload.input.InputFile;
import dev.ebla.bulkload.input.InputOptions;
import dev.ebla.bulkload.input.Meter;
import dev.ebla.bulkload.input.Origin;
import dev.ebla.bulkload.input.Portion;
import dev.ebla.bulkload.input.RecordSource;
import dev.ebla.bulkload.input.Records;
import dev.ebla.bulkload.input.Survey;
import dev.ebla.model.schema.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** A range of a CSV, TSV or JSON Lines file. */
public final class TextPortion implements Portion {
  private static final long serialVersionUID = 1;

  private final TextRange range;
  private final InputOptions options;

  /** Null for JSON Lines. */
  private final @Nullable Heading heading;

  /** Whether the file is an export, whose columns and types are known. */
  private final boolean exported;

  private TextPortion(
      TextRange range, InputOptions options, @Nullable Heading heading, boolean exported) {
    this.exported = exported;
    this.range = range;
    this.options = options;
    this.heading = heading;
  }

  public static Contents inspect(
      InputFile file, Format format, InputOptions options, Configuration conf) throws IOException {
    if (file.length() == 0) {
      return Contents.NOTHING;
    }
    Origin origin = SchemaNote.read(file, conf);
    Heading heading = null;
    List<Contents.Column> columns = new ArrayList<>();
    if (format != Format.JSONL) {
      heading =
          origin == null ? Heading.read(file, format, options, conf) : ofExport(origin, format);
      if (heading == null) {
        return Contents.NOTHING;
      }
      heading.names().stream()
          .filter(name -> !name.isEmpty() && !options.ignores(name))
          .forEach(name -> columns.add(new Contents.Column(name, null)));
    }
    if (origin != null) {
      columns.clear();
      origin.fields().stream()
          .filter(field -> !options.ignores(field.name()))
          .forEach(field -> columns.add(new Contents.Column(field.name(), field.type())));
    }
    List<Portion> portions = new ArrayList<>();
    for (TextRange range :
        Divider.divide(file, options, heading == null ? null : heading.dialect(), conf)) {
      portions.add(new TextPortion(range, options, heading, origin != null));
    }
    return new Contents(columns, portions, origin);
  }

  private static Heading ofExport(Origin origin, Format format) {
    return new Heading(
        new Dialect(format == Format.TSV ? '\t' : ',', '"', 0, false),
        origin.fields().stream().map(Field::name).toList(),
        true);
  }

  TextRange range() {
    return range;
  }

  InputOptions options() {
    return options;
  }

  @Override
  public InputFile file() {
    return range.file();
  }

  @Override
  public long bytes() {
    return range.end() - range.start();
  }

  @Override
  public String unit() {
    return "line";
  }

  @Override
  public boolean hidesColumns() {
    return heading == null && !exported;
  }

  @Override
  public Survey survey(Configuration conf, Set<String> typed, boolean strict, Meter meter)
      throws IOException {
    try (TextRange.Opened text = range.open(conf, options.encoding())) {
      TextScanner scanner = scanner(text);
      TextSurvey survey =
          new TextSurvey(scanner, options, name -> exported || typed.contains(name));
      TextBlock block = new TextBlock();
      long told = 0;
      for (scanner.fill(block); block.records() > 0; scanner.fill(block)) {
        if (strict && !block.problems.isEmpty()) {
          int first = block.problems.firstKey();
          throw failure(block.line(first), block.problems.get(first) + Records.REMEDY);
        }
        survey.add(block);
        meter.add(text.raw().getCount() - told, block.records());
        told = text.raw().getCount();
        block.clear();
      }
      return survey.finish(hidesColumns());
    }
  }

  @Override
  public RecordSource open(Configuration conf, List<Field> fields) throws IOException {
    TextRange.Opened text = range.open(conf, options.encoding());
    return new TextSource(text, scanner(text), fields, options.spelling());
  }

  private TextScanner scanner(TextRange.Opened text) {
    return heading == null
        ? new JsonScanner(this, text.reader())
        : new CsvScanner(this, heading, text.reader());
  }
}
