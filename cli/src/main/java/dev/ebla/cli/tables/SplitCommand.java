package dev.ebla.cli.tables;

import dev.ebla.cli.command.TableCommand;
import dev.ebla.cli.text.KeyText;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code ebla split}. */
@Command(
    name = "split",
    description = "Split tablets, so that one starts at each key.",
    footer = "  ebla split pages org.")
public final class SplitCommand extends TableCommand {
  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "KEY",
      description = "A row key, or the leading parts of a typed key.")
  private List<String> keys = new ArrayList<>();

  @Override
  protected void run() {
    KeyText text = new KeyText(table().descriptor().schema());
    client().admin().split(tableName(), keys.stream().map(text::parseBound).toList());
  }
}
