package dev.ebla.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ebla.cli.clicks.ClicksCommand;
import dev.ebla.cli.clicks.DemoCommand;
import dev.ebla.cli.command.Console;
import dev.ebla.cli.command.Failures;
import dev.ebla.cli.command.Invocation;
import dev.ebla.cli.files.ExportCommand;
import dev.ebla.cli.files.LoadCommand;
import dev.ebla.cli.files.LoadsCommand;
import dev.ebla.cli.files.SSTableCommand;
import dev.ebla.cli.rows.AppendCommand;
import dev.ebla.cli.rows.CountCommand;
import dev.ebla.cli.rows.DeleteCommand;
import dev.ebla.cli.rows.GetCommand;
import dev.ebla.cli.rows.IncrementCommand;
import dev.ebla.cli.rows.ScanCommand;
import dev.ebla.cli.rows.SetCommand;
import dev.ebla.cli.servers.DrainCommand;
import dev.ebla.cli.servers.MasterCommand;
import dev.ebla.cli.servers.ServersCommand;
import dev.ebla.cli.servers.StartCommand;
import dev.ebla.cli.servers.TabletServerCommand;
import dev.ebla.cli.snapshots.ChangesCommand;
import dev.ebla.cli.snapshots.SnapshotCommand;
import dev.ebla.cli.sql.SqlCommand;
import dev.ebla.cli.tables.AlterCommand;
import dev.ebla.cli.tables.CompactCommand;
import dev.ebla.cli.tables.CreateCommand;
import dev.ebla.cli.tables.DeleteRowsCommand;
import dev.ebla.cli.tables.DescribeCommand;
import dev.ebla.cli.tables.DropCommand;
import dev.ebla.cli.tables.FlushCommand;
import dev.ebla.cli.tables.MergeCommand;
import dev.ebla.cli.tables.SplitCommand;
import dev.ebla.cli.tables.TablesCommand;
import dev.ebla.cli.tables.TabletsCommand;
import dev.ebla.cli.tables.UndropCommand;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import org.slf4j.bridge.SLF4JBridgeHandler;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code ebla} command. */
@Command(
    name = "ebla",
    description = "A Bigtable on HDFS and ZooKeeper for people whose main work is batch.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {"  ebla demo", "  ebla sql 'SELECT * FROM click_summary'"},
    subcommands = {
      DemoCommand.class,
      StartCommand.class,
      SqlCommand.class,
      LoadCommand.class,
      LoadsCommand.class,
      ExportCommand.class,
      ClicksCommand.class,
      CreateCommand.class,
      TablesCommand.class,
      DescribeCommand.class,
      AlterCommand.class,
      DropCommand.class,
      UndropCommand.class,
      SnapshotCommand.class,
      ChangesCommand.class,
      SetCommand.class,
      GetCommand.class,
      ScanCommand.class,
      DeleteCommand.class,
      IncrementCommand.class,
      AppendCommand.class,
      DeleteRowsCommand.class,
      CountCommand.class,
      FlushCommand.class,
      CompactCommand.class,
      SplitCommand.class,
      MergeCommand.class,
      TabletsCommand.class,
      SSTableCommand.class,
      MasterCommand.class,
      TabletServerCommand.class,
      ServersCommand.class,
      DrainCommand.class,
    })
public final class Ebla {
  private Ebla() {}

  public static void main(String[] arguments) {
    Console console = Console.ofProcess();
    // Standard output is for results alone, whatever a library prints or logs.
    System.setOut(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
    SLF4JBridgeHandler.removeHandlersForRootLogger();
    SLF4JBridgeHandler.install();
    System.exit(run(console, arguments));
  }

  /** Runs one command, and returns its exit status. */
  public static int run(Console console, String... arguments) {
    Invocation invocation = new Invocation(console);
    Failures failures = new Failures(invocation);
    CommandLine command = new CommandLine(new Ebla()).addMixin(Invocation.MIXIN, invocation);
    addExampleHeadings(command);
    return command
        .setExpandAtFiles(false) // A row key may start with '@'.
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOut(new PrintWriter(console.out(), true))
        .setErr(console.err())
        .setParameterExceptionHandler(failures)
        .setExecutionExceptionHandler(failures)
        .execute(arguments);
  }

  private static void addExampleHeadings(CommandLine command) {
    command.getCommandSpec().usageMessage().footerHeading("%nExample:%n").sortOptions(false);
    command.getSubcommands().values().forEach(Ebla::addExampleHeadings);
  }
}
