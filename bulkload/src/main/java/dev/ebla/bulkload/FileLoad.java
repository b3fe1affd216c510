package dev.ebla.bulkload;

import static java.util.stream.Collectors.joining;

import dev.ebla.batch.LoadOptions;
import dev.ebla.batch.load.Duplicates;
import dev.ebla.batch.load.LoadPlan;
import dev.ebla.bulkload.engine.Engine;
import dev.ebla.bulkload.engine.LocalEngine;
import dev.ebla.bulkload.input.BadInputException;
import dev.ebla.bulkload.input.InputFile;
import dev.ebla.bulkload.input.InputFiles;
import dev.ebla.bulkload.plan.BuildCommit;
import dev.ebla.bulkload.plan.BuildFolder;
import dev.ebla.bulkload.plan.Planner;
import dev.ebla.bulkload.plan.Request;
import dev.ebla.bulkload.plan.Shape;
import dev.ebla.bulkload.plan.TableDestination;
import dev.ebla.bulkload.stage.CellTask;
import dev.ebla.bulkload.stage.Destination;
import dev.ebla.bulkload.stage.Outcome;
import dev.ebla.bulkload.stage.Prefix;
import dev.ebla.bulkload.stage.Reading;
import dev.ebla.bulkload.stage.Share;
import dev.ebla.bulkload.stage.Sort;
import dev.ebla.bulkload.stage.SortJob;
import dev.ebla.bulkload.stage.Task;
import dev.ebla.client.EblaClient;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.Names;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Loads files into a table: all of their records, or none.
 *
 * <pre>{@code
 * LoadResult result =
 *     FileLoad.of("visits", Input.of("hdfs:///drop/visits"), conf)
 *         .key("site", "t")
 *         .loadId("2025-01-31")
 *         .run(client);
 * }</pre>
 *
 * Input that cannot be loaded is refused with an {@link IllegalArgumentException} that names the
 * place, the cause and the remedy.
 */
public final class FileLoad {
  private final String table;
  private final Input input;
  private final Configuration conf;
  private final Map<String, ColumnType> types = new LinkedHashMap<>();
  private List<String> key = List.of();
  private @Nullable String rowNumber;
  private boolean addColumns;
  private boolean create;
  private Duplicates duplicates = Duplicates.FAIL;
  private @Nullable Path rejects;
  private LoadOptions options = LoadOptions.upsert();
  private @Nullable List<String> overwrittenPrefix;
  private boolean allowEmpty;
  private Engine engine = new LocalEngine();
  private LoadListener listener = new LoadListener() {};

  private FileLoad(String table, Input input, Configuration conf) {
    this.table = table;
    this.input = input;
    this.conf = conf;
  }

  /**
   * @param conf the settings for the input's file system and the cluster's
   */
  public static FileLoad of(String table, Input input, Configuration conf) {
    Names.check("table", table);
    return new FileLoad(table, input, conf);
  }

  /** The key's columns, in order. With a key, an absent table is created. */
  public FileLoad key(String... columns) {
    key = List.of(columns);
    return this;
  }

  /** Adds a column that numbers the records from 1. It is the key, unless another is named. */
  public FileLoad rowNumber(String column) {
    rowNumber = column;
    return this;
  }

  /** The type of a new column, in place of the file's or an inferred one. */
  public FileLoad type(String column, ColumnType type) {
    types.put(column, type);
    return this;
  }

  /** Adds the columns that the table lacks, rather than fail. */
  public FileLoad addColumns() {
    addColumns = true;
    return this;
  }

  /** Creates an absent table as the one was that the input is an export of. */
  public FileLoad create() {
    create = true;
    return this;
  }

  public FileLoad onDuplicate(Duplicates choice) {
    duplicates = choice;
    return this;
  }

  /** Writes bad records to this file as JSON Lines, and loads the others. */
  public FileLoad rejects(Path file) {
    rejects = file;
    return this;
  }

  /** Of all loads into a table with one id, only the first to commit changes it. */
  public FileLoad loadId(String id) {
    options = options.withLoadId(id);
    return this;
  }

  /** Replaces all of the table's rows. */
  public FileLoad overwrite() {
    options = options.overwriting(RowSet.ALL);
    overwrittenPrefix = null;
    return this;
  }

  /**
   * Replaces the rows whose keys have these leading parts, given as text; in a raw table, these
   * first bytes. A record with another key is a bad one.
   */
  public FileLoad overwritePrefix(String... parts) {
    overwrittenPrefix = List.of(parts);
    return this;
  }

  /** Lets the input be empty, even though an overwrite then only deletes. */
  public FileLoad allowEmpty() {
    allowEmpty = true;
    return this;
  }

  public FileLoad engine(Engine newEngine) {
    engine = newEngine;
    return this;
  }

  public FileLoad listener(LoadListener newListener) {
    listener = newListener;
    return this;
  }

  /**
   * What {@link #run} would write. It reads the input as far as the types require.
   *
   * @param existing the table's schema; null if there is no such table
   */
  public Shape plan(@Nullable TableSchema existing) throws IOException {
    BuildCommit build = build();
    Shape shape =
        build == null ? planner().plan(files(), existing).shape() : build.shape(table, existing);
    prefix(shape);
    return shape;
  }

  /** Loads the input, which may also be a folder that {@link #build} has filled. */
  public LoadResult run(EblaClient client) throws IOException {
    TableSchema existing =
        client.admin().findTable(table).map(TableDescriptor::schema).orElse(null);
    if (existing != null && TableDestination.hasCommitted(client, table, options.loadId())) {
      return LoadResult.ALREADY_COMMITTED;
    }
    BuildCommit build = build();
    Planner.Planned planned =
        build == null
            ? planner().plan(files(), existing)
            : new Planner.Planned(build.shape(table, existing), List.of());
    Shape shape = planned.shape();
    Prefix prefix = prefix(shape);
    LoadOptions chosen = prefix == null ? options : options.overwriting(prefix.rows());
    boolean overwrites = !chosen.overwrite().isEmpty();
    listener.planned(shape);
    try (Destination destination = new TableDestination(client, table, shape, chosen)) {
      if (destination.plan().alreadyCommitted()) {
        return LoadResult.ALREADY_COMMITTED;
      }
      Outcome staged =
          build == null
              ? stage(planned, prefix, !shape.isNew() && !overwrites, destination)
              : build.stage(destination, prefix, listener);
      if (overwrites && !shape.isNew() && staged.written() == 0 && !allowEmpty) {
        throw new BadInputException(
            "the input has no %srecords, so the overwrite would only delete; pass --allow-empty if that is meant"
                .formatted(staged.rejected() > 0 ? "good " : ""));
      }
      return commit(destination, shape, staged);
    }
  }

  /**
   * Builds the SSTables in an empty folder, with no cluster. A later load of that folder commits
   * them, and it is that load which takes an id or overwrites.
   *
   * @param existing the schema of the table that they are for; null to infer one
   */
  public LoadResult build(Path folder, @Nullable TableSchema existing) throws IOException {
    if (!options.equals(LoadOptions.upsert()) || overwrittenPrefix != null || addColumns) {
      throw new IllegalArgumentException(
          "a build changes no table; pass --load-id or an overwrite when the folder is loaded, and add columns first");
    }
    Planner.Planned planned = planner().plan(files(), existing);
    listener.planned(planned.shape());
    try (Destination destination = new BuildFolder(folder, table, planned.shape(), conf)) {
      return commit(destination, planned.shape(), stage(planned, null, true, destination));
    }
  }

  /**
   * @param overRows whether the rows may be there already, so that an omitted column is not a null
   */
  private Outcome stage(
      Planner.Planned planned, @Nullable Prefix prefix, boolean overRows, Destination destination)
      throws IOException {
    Shape shape = planned.shape();
    LoadPlan plan = destination.plan();
    try (RejectsFile report = rejects == null ? null : new RejectsFile(rejects, plan, conf)) {
      Reading reading =
          new Reading(
              shape.fields(),
              input.options().spelling(),
              rowNumber,
              prefix,
              report == null ? null : report.folder());
      byte[] encoded = plan.encode();
      List<Share> shares = planned.shares();
      Outcome staged;
      if (shares.isEmpty()) {
        staged = Outcome.sum(List.of());
      } else if (shape.cells()) {
        List<Task<Outcome>> tasks =
            shares.stream()
                .<Task<Outcome>>map(share -> new CellTask(encoded, reading, share))
                .toList();
        staged =
            Outcome.sum(engine.run(tasks, conf, listener.begin("writing", Share.bytesOf(shares))));
      } else {
        boolean inTransit =
            shape.schema().typed() == null
                || (shape.ragged() && overRows)
                || shape.fields().stream().anyMatch(Field.FamilyMap.class::isInstance);
        SortJob job = new SortJob(encoded, reading, inTransit, duplicates, List.of(Bytes.EMPTY));
        staged = engine.sort(new Sort(job, shares, destination), conf, listener);
      }
      if (report != null) {
        report.write(staged.rejects().values());
      }
      return staged;
    }
  }

  private static LoadResult commit(Destination destination, Shape shape, Outcome staged)
      throws IOException {
    long superseded = staged.records() - staged.rejected() - staged.written();
    return destination.commit(staged)
        ? new LoadResult(true, shape.cells(), staged.written(), staged.rejected(), superseded)
        : LoadResult.ALREADY_COMMITTED;
  }

  private List<InputFile> files() throws IOException {
    List<InputFile> files = InputFiles.find(input.paths(), conf);
    if (files.isEmpty() && !allowEmpty) {
      throw new BadInputException(
          "there are no files in %s; pass --allow-empty if that is meant"
              .formatted(input.paths().stream().map(InputFile::show).collect(joining(", "))));
    }
    if (rejects != null) {
      Path report = InputFiles.qualify(rejects, conf);
      if (files.stream().anyMatch(file -> file.path().equals(report))) {
        throw new BadInputException(
            InputFile.show(report) + " is part of the input; name another file for the rejects");
      }
    }
    return files;
  }

  private @Nullable BuildCommit build() throws IOException {
    BuildFolder.Built built =
        input.paths().size() == 1 ? BuildFolder.read(input.paths().get(0), conf) : null;
    return built == null ? null : new BuildCommit(built, conf);
  }

  private Planner planner() {
    Request request =
        new Request(table, key, rowNumber, types, addColumns, create, rejects == null);
    return new Planner(request, input.options(), engine, conf, listener);
  }

  private @Nullable Prefix prefix(Shape shape) {
    return overwrittenPrefix == null ? null : Prefix.parse(overwrittenPrefix, shape.schema());
  }
}
