package dev.ebla.cli.files;

import dev.ebla.batch.read.Snapshot;
import dev.ebla.bulkload.TableExport;
import dev.ebla.cli.command.CommandException;
import dev.ebla.cli.command.TableCommand;
import dev.ebla.cli.text.Escapes;
import dev.ebla.cli.text.KeyText;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "export",
    description = "Write one snapshot of a table as a file that 'ebla load' reads back.",
    footer = {"  ebla export airports airports.parquet", "  ebla export pages pages.avro --cells"})
public final class ExportCommand extends TableCommand {
  @Parameters(
      index = "1",
      paramLabel = "PATH",
      description = "Ends in .parquet, .avro, .csv, .tsv or .jsonl; text also in .gz or .zst.")
  private String path = "";

  @Option(
      names = "--snapshot",
      paramLabel = "NAME",
      description = "A named snapshot of the table. Default: the table as it is now.")
  private @Nullable String snapshot;

  @Option(names = "--prefix", paramLabel = "P", description = "Only keys that start so.")
  private @Nullable String prefix;

  @Option(names = "--start", paramLabel = "KEY", description = "Only this key and later ones.")
  private @Nullable String start;

  @Option(names = "--end", paramLabel = "KEY", description = "Only keys before this one.")
  private @Nullable String end;

  @Option(
      names = "--cells",
      description = "Write every version of every cell, with its timestamp, as for a raw table.")
  private boolean cells;

  @Option(names = "--overwrite", description = "Replace the file if it exists.")
  private boolean overwrite;

  @Option(
      names = "--verbatim",
      description =
          "In CSV, leave texts such as =1+1 as they are, though a spreadsheet would run them.")
  private boolean verbatim;

  @Override
  protected void run() throws IOException {
    Configuration conf = new Configuration();
    TableExport export = TableExport.to(Places.of(path, console()), conf);
    if (cells) {
      export.cells();
    }
    if (overwrite) {
      export.overwrite();
    }
    if (verbatim) {
      export.verbatim();
    }
    Snapshot named = snapshot == null ? null : Snapshot.openNamed(client(), snapshot, conf);
    if (named != null) {
      atEnd(named::release);
      if (!named.table().name().equals(tableName())) {
        throw new CommandException(
            "snapshot '%s' is of table '%s', not '%s'"
                .formatted(snapshot, named.table().name(), tableName()));
      }
    }
    TableSchema schema =
        (named == null ? client().admin().describeTable(tableName()) : named.table()).schema();
    export.rows(new KeyText(schema).parseRows(prefix, start, end));
    long records;
    try (StageProgress progress = new StageProgress(console())) {
      export.progress(progress);
      records = named == null ? export.run(client(), tableName()) : export.run(named);
    }
    String count = Counts.of(records, cells || schema.typed() == null ? "cell" : "row");
    console().result(Escapes.oneLine("Exported %s to %s.".formatted(count, path)));
  }
}
