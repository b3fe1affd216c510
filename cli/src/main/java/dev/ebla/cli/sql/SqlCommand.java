package dev.ebla.cli.sql;

import dev.ebla.cli.command.EblaCommand;
import dev.ebla.cli.command.FormatOption;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ebla sql}. */
@Command(
    name = "sql",
    description = {
      "Run Spark SQL, with Ebla as the default catalog.",
      "With no statements, it prompts for them or reads standard input."
          + " As csv or json, only the last statement's rows are printed."
    },
    footer = "  ebla sql 'SELECT day, hits FROM click_summary' --format csv")
public final class SqlCommand extends EblaCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "STATEMENTS",
      description = "Statements, separated by semicolons.")
  private @Nullable String statements;

  @Option(
      names = "--file",
      paramLabel = "FILE",
      description = "A file of statements. They run before any on the command line.")
  private @Nullable Path file;

  @Mixin private final FormatOption format = new FormatOption();

  @Override
  protected void run() throws IOException {
    List<String> scripts = scripts();
    try (LocalSpark spark = new LocalSpark(client().address())) {
      SqlRunner runner = new SqlRunner(spark.session(), console().out(), format.format());
      if (scripts.isEmpty()) {
        new SqlPrompt(runner, this::report).run();
      } else {
        runner.run(scripts);
      }
    }
  }

  private List<String> scripts() throws IOException {
    List<String> scripts = new ArrayList<>();
    if (file != null) {
      try (InputStream in = Files.newInputStream(console().workingFolder().resolve(file))) {
        scripts.add(SqlScripts.read(in, file.toString()));
      }
    }
    if (statements != null) {
      scripts.add(statements);
    }
    if (scripts.isEmpty() && !console().inIsTerminal()) {
      scripts.add(SqlScripts.read(console().in(), "standard input"));
    }
    return scripts;
  }
}
