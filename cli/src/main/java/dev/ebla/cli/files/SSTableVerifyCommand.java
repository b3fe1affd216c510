package dev.ebla.cli.files;

import dev.ebla.cli.command.CommandException;
import dev.ebla.cli.command.EblaCommand;
import dev.ebla.cli.text.Escapes;
import dev.ebla.storage.sstable.SSTableInspector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description = "Check SSTables' checksums, key order, indexes and Bloom filters.",
    footer = "  ebla sstable verify FILE.sst")
public final class SSTableVerifyCommand extends EblaCommand {
  @Parameters(arity = "1..*", paramLabel = "FILE", description = "Local paths, or URIs.")
  private List<String> paths = new ArrayList<>();

  @Override
  protected void run() throws IOException {
    int damaged = 0;
    for (String path : paths) {
      String found;
      try (SSTableInspector file = SSTableCommand.open(path, console())) {
        file.verify();
        found = Counts.of(file.rows(), "row") + " in " + Counts.of(file.blocks().size(), "block");
      } catch (IOException e) {
        if (paths.size() == 1) {
          throw e;
        }
        report(e);
        damaged++;
        continue;
      }
      console().result(Escapes.oneLine(path + ": ok, " + found));
    }
    if (damaged > 0) {
      throw new CommandException(damaged + " of " + paths.size() + " files cannot be read");
    }
  }
}
