package dev.ebla.cli.files;

import dev.ebla.cli.command.EblaCommand;
import dev.ebla.cli.command.FormatOption;
import dev.ebla.cli.output.Format;
import dev.ebla.cli.output.RowPrinter;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.sstable.SSTableInspector;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "meta",
    description = {
      "Print an SSTable's columns with their encodings and sizes, or its blocks.",
      "As a table, a summary of the file comes first."
    },
    footer = {"  ebla sstable meta FILE.sst", "  ebla sstable meta FILE.sst --blocks"})
public final class SSTableMetaCommand extends EblaCommand {
  @Parameters(paramLabel = "FILE", description = "A local path, or a URI.")
  private String path = "";

  @Option(names = "--blocks", description = "Print the blocks in place of the columns.")
  private boolean blocks;

  @Mixin private FormatOption format = new FormatOption();

  @Override
  protected void run() throws IOException {
    try (SSTableInspector file = SSTableCommand.open(path, console())) {
      List<SSTableInspector.Column> columns = blocks ? List.of() : file.columns();
      if (format.format() == Format.TABLE) {
        summarize(file);
      }
      if (blocks) {
        printBlocks(file.blocks());
      } else {
        printColumns(columns);
      }
    }
  }

  private void summarize(SSTableInspector file) throws IOException {
    List<SSTableInspector.BlockSize> all = file.blocks();
    console().result("size:         " + Counts.of(file.fileBytes(), "byte"));
    console()
        .result(
            "rows:         "
                + String.format(
                    Locale.ROOT, "%,d in %s", file.rows(), Counts.of(all.size(), "block")));
    if (!all.isEmpty()) {
      console().result("first key:    " + all.get(0).firstKey());
      console().result("last key:     " + all.getLast().lastKey());
    }
    console().result("layout:       " + (file.isByColumn() ? "columns" : "rows"));
    console()
        .result(
            "Bloom filter: "
                + file.bloomFilter()
                + ", "
                + Counts.of(file.bloomFilterBytes(), "byte"));
    console().result("");
  }

  private void printColumns(List<SSTableInspector.Column> columns) throws IOException {
    List<String> names =
        List.of(
            "column",
            "family",
            "stored_as",
            "values",
            "bytes",
            "uncompressed",
            "dictionary",
            "encodings");
    try (RowPrinter out = format.open(console(), names)) {
      for (SSTableInspector.Column column : columns) {
        boolean inFamily = column.family() != Entry.ROW_FAMILY && !column.kind().equals("KEY");
        out.printRow(
            nameOf(column),
            inFamily ? column.family() : null,
            column.type(),
            column.values(),
            column.storedBytes(),
            column.plainBytes(),
            column.dictionaryBytes(),
            String.join(" ", column.encodings().keySet()));
      }
    }
  }

  private static Object nameOf(SSTableInspector.Column column) {
    return switch (column.kind()) {
      case "KEY" -> "(key part " + (column.family() + 1) + ")";
      case "ROW_TIMES" -> "(row times)";
      case "REST" -> "(other cells)";
      default -> column.family() == Entry.ROW_FAMILY ? "(row marker)" : column.qualifier();
    };
  }

  private void printBlocks(List<SSTableInspector.BlockSize> all) throws IOException {
    try (RowPrinter out =
        format.open(
            console(), List.of("block", "first_key", "last_key", "rows", "stripes", "bytes"))) {
      int number = 0;
      for (SSTableInspector.BlockSize block : all) {
        out.printRow(
            number++,
            block.firstKey(),
            block.lastKey(),
            block.rows(),
            block.stripes(),
            block.storedBytes());
      }
    }
  }
}
