package dev.ebla.cli.snapshots;

import dev.ebla.batch.archive.SnapshotArchive;
import dev.ebla.cli.command.Console;
import dev.ebla.cli.command.EblaCommand;
import dev.ebla.cli.command.FormatOption;
import dev.ebla.cli.command.TableCommand;
import dev.ebla.cli.output.RowPrinter;
import dev.ebla.client.SnapshotInfo;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ebla snapshot}. */
@Command(
    name = "snapshot",
    description = "Keep, restore, clone and export tables as they were at one moment.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {"  ebla snapshot create pages monday", "  ebla snapshot restore monday"},
    subcommands = {
      SnapshotCommand.Create.class,
      SnapshotCommand.ListAll.class,
      SnapshotCommand.Delete.class,
      SnapshotCommand.Restore.class,
      SnapshotCommand.Clone.class,
      SnapshotCommand.Export.class,
      SnapshotCommand.Import.class,
    })
public final class SnapshotCommand {
  private static final String FOLDER = "A local folder, or a URL such as hdfs://host/backups.";

  private SnapshotCommand() {}

  private static SnapshotArchive archive(Console console, String folder) throws IOException {
    URI given = new Path(folder).toUri();
    URI root =
        given.getScheme() == null
            ? console.workingFolder().resolve(folder).normalize().toUri()
            : given;
    return new SnapshotArchive(root, new Configuration());
  }

  abstract static class Named extends EblaCommand {
    @Parameters(index = "0", paramLabel = "NAME", description = "The snapshot's name.")
    String name = "";
  }

  @Command(
      name = "create",
      description = "Keep a table as it is now, until the snapshot is deleted. Copies no data.",
      footer = "  ebla snapshot create pages monday")
  static final class Create extends TableCommand {
    @Parameters(index = "1", paramLabel = "NAME", description = "A name that no snapshot has.")
    private String snapshot = "";

    @Override
    protected void run() {
      client().admin().createSnapshot(tableName(), snapshot);
    }
  }

  @Command(
      name = "list",
      description = "List the snapshots, automatic ones included, oldest first.",
      footer = "  ebla snapshot list --format csv")
  static final class ListAll extends EblaCommand {
    private static final List<String> COLUMNS =
        List.of("name", "table", "cause", "taken", "expires");

    @Mixin private final FormatOption format = new FormatOption();

    @Override
    protected void run() throws IOException {
      List<SnapshotInfo> snapshots = client().admin().snapshots();
      try (RowPrinter printer = format.open(console(), COLUMNS)) {
        for (SnapshotInfo one : snapshots) {
          String cause = one.cause().name().toLowerCase(Locale.ROOT);
          printer.printRow(one.name(), one.table(), cause, one.taken(), one.expires());
        }
      }
    }
  }

  @Command(
      name = "delete",
      description = "Delete a snapshot.",
      footer = "  ebla snapshot delete monday")
  static final class Delete extends Named {
    @Override
    protected void run() {
      client().admin().deleteSnapshot(name);
    }
  }

  @Command(
      name = "restore",
      description = "Put a table back as it was. An automatic snapshot keeps what it is now.",
      footer = "  ebla snapshot restore monday")
  static final class Restore extends Named {
    @Override
    protected void run() {
      client().admin().restoreSnapshot(name);
    }
  }

  @Command(
      name = "clone",
      description = "Create a table that starts as a snapshot. Copies no data.",
      footer = "  ebla snapshot clone monday pages_test")
  static final class Clone extends Named {
    @Parameters(index = "1", paramLabel = "NEW_TABLE", description = "The new table's name.")
    private String table = "";

    @Override
    protected void run() {
      client().admin().cloneSnapshot(name, table);
    }
  }

  @Command(
      name = "export",
      description = "Copy a snapshot into a folder, less the files that the folder has already.",
      footer = "  ebla snapshot export monday hdfs://backup/ebla")
  static final class Export extends Named {
    @Parameters(index = "1", paramLabel = "FOLDER", description = FOLDER)
    private String folder = "";

    @Override
    protected void run() throws IOException {
      archive(console(), folder).exportFrom(client(), name);
    }
  }

  @Command(
      name = "import",
      description = "Create a table from a snapshot that was exported to a folder.",
      footer = "  ebla snapshot import monday hdfs://backup/ebla pages")
  static final class Import extends Named {
    @Parameters(index = "1", paramLabel = "FOLDER", description = FOLDER)
    private String folder = "";

    @Parameters(index = "2", paramLabel = "NEW_TABLE", description = "The new table's name.")
    private String table = "";

    @Override
    protected void run() throws IOException {
      archive(console(), folder).importTo(client(), name, table);
    }
  }
}
