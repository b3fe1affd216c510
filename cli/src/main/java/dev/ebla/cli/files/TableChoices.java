package dev.ebla.cli.files;

import com.google.common.base.Splitter;
import dev.ebla.batch.load.Duplicates;
import dev.ebla.bulkload.FileLoad;
import dev.ebla.cli.command.CommandException;
import dev.ebla.cli.command.Console;
import dev.ebla.model.schema.ColumnType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code load} that say what becomes of the table. */
final class TableChoices {
  @Option(
      names = "--key",
      paramLabel = "COLUMN",
      split = ",",
      description = "The key's columns. With it, an absent table is created.")
  private List<String> key = new ArrayList<>();

  @Option(
      names = "--row-number",
      paramLabel = "COLUMN",
      description = "Add a column that numbers the records from 1. Without --key, it is the key.")
  private @Nullable String rowNumber;

  @Option(
      names = "--create",
      description = "Create an absent table like the one that the input is an export of.")
  private boolean create;

  @Option(
      names = "--type",
      paramLabel = "COLUMN=TYPE",
      description = "A new column's type, such as STRING, INT, DATE or DECIMAL(9,2).")
  private List<String> types = new ArrayList<>();

  @Option(names = "--add-columns", description = "Add the columns that the table lacks.")
  private boolean addColumns;

  @Option(
      names = "--on-duplicate",
      paramLabel = "fail|last",
      description = "What to do about two records with one key. Default: fail.")
  private Duplicates duplicates = Duplicates.FAIL;

  @Option(
      names = "--rejects",
      paramLabel = "FILE",
      description = "Write bad records to this file, and load the others.")
  private @Nullable String rejects;

  @Option(names = "--overwrite", description = "Replace all of the table's rows.")
  private boolean overwrite;

  @Option(
      names = "--overwrite-prefix",
      paramLabel = "PART[,PART]",
      description = "Replace only the rows whose keys have these leading parts, such as a day.")
  private @Nullable String prefix;

  @Option(
      names = "--allow-empty",
      description = "Accept input that has no records, even though an overwrite then only deletes.")
  private boolean allowEmpty;

  @Option(
      names = "--load-id",
      paramLabel = "ID",
      description = "A name for this load. Repeating one that has committed does nothing.")
  private @Nullable String loadId;

  /** Whether the options are enough to make a table. */
  boolean describeTable() {
    return !key.isEmpty() || rowNumber != null || create;
  }

  @Nullable String loadId() {
    return loadId;
  }

  @Nullable String rejects() {
    return rejects;
  }

  /** What happens to the rows that are there. */
  String effect() {
    if (prefix != null) {
      return "replacing the rows under '" + prefix + "'";
    }
    return overwrite ? "replacing all rows" : "keeping other rows";
  }

  void apply(FileLoad load, Console console) {
    load.key(key.toArray(String[]::new)).onDuplicate(duplicates);
    for (String type : types) {
      int equals = type.lastIndexOf('=');
      if (equals < 1) {
        throw new CommandException("--type takes COLUMN=TYPE, not '" + type + "'");
      }
      load.type(type.substring(0, equals), ColumnType.parse(type.substring(equals + 1)));
    }
    if (rowNumber != null) {
      load.rowNumber(rowNumber);
    }
    if (create) {
      load.create();
    }
    if (addColumns) {
      load.addColumns();
    }
    if (rejects != null) {
      load.rejects(Places.of(rejects, console));
    }
    if (allowEmpty) {
      load.allowEmpty();
    }
    if (loadId != null) {
      load.loadId(loadId);
    }
    if (overwrite && prefix != null) {
      throw new CommandException("pass --overwrite or --overwrite-prefix, not both");
    } else if (overwrite) {
      load.overwrite();
    } else if (prefix != null) {
      load.overwritePrefix(
          Splitter.on(',')
              .splitToStream(prefix)
              .map(part -> part.replace("\\x2C", ","))
              .toArray(String[]::new));
    }
  }
}
