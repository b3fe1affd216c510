package dev.ebla.cli.files;

import dev.ebla.bulkload.input.InputFiles;
import dev.ebla.cli.command.CommandException;
import dev.ebla.cli.command.Console;
import dev.ebla.storage.sstable.SSTableInspector;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import picocli.CommandLine.Command;

@Command(
    name = "sstable",
    description = "Look inside SSTables, with no cluster.",
    synopsisSubcommandLabel = "COMMAND",
    footer = "  ebla sstable meta FILE.sst",
    subcommands = {SSTableMetaCommand.class, SSTableCatCommand.class, SSTableVerifyCommand.class})
public final class SSTableCommand {
  static SSTableInspector open(String typed, Console console) throws IOException {
    Path file = Places.of(typed, console);
    FileSystem fs = InputFiles.fileSystemOf(file, new Configuration());
    if (!fs.exists(file) || fs.getFileStatus(file).isDirectory()) {
      throw new CommandException(typed + " is not a file; name an SSTable, which ends in .sst");
    }
    return SSTableInspector.open(fs, file);
  }
}
