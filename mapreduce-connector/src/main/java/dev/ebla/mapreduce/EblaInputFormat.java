package dev.ebla.mapreduce;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.ebla.batch.read.Served;
import dev.ebla.model.Row;
import dev.ebla.model.RowChange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MapContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;

/**
 * Reads one snapshot of a table straight from its files. Mappers get each row's key and the row, in
 * key order within a split.
 *
 * <pre>{@code
 * EblaInputFormat.configure(job).cluster("ebla://host:7420").table("pages").apply();
 * }</pre>
 *
 * Splits hold about 128 MB, or what {@link FileInputFormat#setMaxInputSplitSize} says.
 */
public final class EblaInputFormat extends SnapshotInputFormat<Row> {
  public static Builder configure(Job job) {
    return new Builder(job);
  }

  /** In a mapper, the table that its rows come from; elsewhere, the job's one input table. */
  public static TableDescriptor table(JobContext context) {
    return context instanceof MapContext<?, ?, ?, ?> map
            && map.getInputSplit() instanceof EblaSplit split
        ? split.table()
        : InputSettings.of(context).onlySource().table();
  }

  @Override
  Function<RowChange, Row> values(TableInput source, TableDescriptor table) {
    return insert -> requireNonNull(insert.after());
  }

  @Override
  void check(InputSettings settings) {
    if (settings.readsChanges()) {
      throw new IllegalStateException("a job that reads changes uses EblaChangesInputFormat");
    }
  }

  /** What has been said about one table. */
  private static final class Draft {
    String table = "";
    String snapshot = "";
    String since = "";
    RowSet rows = RowSet.ALL;
    Selection selection = Selection.NEWEST;
    List<String> fields = List.of();

    TableInput resolve(Origin.Session session, boolean avro) throws IOException {
      TableDescriptor found =
          snapshot.isEmpty() ? session.describe(table) : session.named(snapshot).table();
      if (!since.isEmpty()) {
        session.named(since);
      }
      TableSchema schema = found.schema();
      selection.families().forEach(schema::family);
      List<Field> named = fields.stream().map(name -> schema.requireTyped().field(name)).toList();
      // A filter may test columns that the records leave out.
      boolean narrow = selection.equals(Selection.NEWEST);
      return new TableInput(
          found,
          snapshot,
          since,
          rows,
          narrow ? TypedSchema.selectionOf(named) : selection,
          avro && fields.isEmpty() ? allFields(schema) : fields);
    }

    private static List<String> allFields(TableSchema schema) {
      TypedSchema typed = schema.typed();
      return typed == null ? List.of() : typed.fields().stream().map(Field::name).toList();
    }
  }

  /** Chooses what a job reads. */
  public static final class Builder {
    private final Job job;
    private final List<Draft> drafts = new ArrayList<>();
    private Draft draft = new Draft();
    private String cluster = "";
    private String root = "";
    private int maxCells = Integer.MAX_VALUE;
    private boolean avro;
    private boolean throughServers;

    private Builder(Job job) {
      this.job = job;
      drafts.add(draft);
    }

    public Builder cluster(String address) {
      cluster = notEmpty(address, "a cluster's address");
      return this;
    }

    /**
     * In place of a cluster: reads named snapshots from this folder, which is the root of a cluster
     * or of an export. No server need be running.
     */
    public Builder root(Path folder) throws IOException {
      root = folder.getFileSystem(job.getConfiguration()).makeQualified(folder).toUri().toString();
      return this;
    }

    /** Reads the table as it is when the job is submitted. */
    public Builder table(String name) {
      checkUnnamed();
      draft.table = notEmpty(name, "a table's name");
      return this;
    }

    /** In place of a table: reads the snapshot that has this name. */
    public Builder snapshot(String name) {
      checkUnnamed();
      draft.snapshot = notEmpty(name, "a snapshot's name");
      return this;
    }

    /** Reads only the rows that differ from this earlier snapshot's, as {@link RowChange}s. */
    public Builder changesSince(String snapshot) {
      draft.since = notEmpty(snapshot, "a snapshot's name");
      return this;
    }

    /** By default, all. */
    public Builder rows(RowSet wanted) {
      draft.rows = wanted;
      return this;
    }

    /** By default, the newest version of every column. */
    public Builder selection(Selection wanted) {
      draft.selection = wanted;
      return this;
    }

    /** Gives Avro records: of these fields of a typed table or, if none is named, of everything. */
    public Builder asAvro(String... fields) {
      avro = true;
      draft.fields = List.of(fields);
      return this;
    }

    /** Starts on a further table, with rows and a selection of its own. */
    public Builder and() {
      draft = new Draft();
      drafts.add(draft);
      return this;
    }

    /** Gives a row with more cells than this as several in succession, to one mapper. */
    public Builder maxCells(int cells) {
      if (cells < 1) {
        throw new IllegalArgumentException("maxCells must be at least 1, not " + cells);
      }
      maxCells = cells;
      return this;
    }

    /**
     * Has the tablet servers read the snapshot, as they do for a user who may not read its files.
     */
    public Builder throughServers() {
      throughServers = true;
      return this;
    }

    /** Checks all that has been named, and sets the job's input format. */
    public void apply() throws IOException {
      boolean changes = !draft.since.isEmpty();
      checkChoices(changes);
      Origin origin = new Origin(cluster, root);
      List<TableInput> sources = new ArrayList<>();
      try (Origin.Session session = origin.open(job.getConfiguration())) {
        for (Draft each : drafts) {
          sources.add(each.resolve(session, avro));
        }
      }
      new InputSettings(origin, sources, maxCells).storeIn(job);
      if (throughServers) {
        job.getConfiguration().setBoolean(Served.SETTING, true);
      }
      JobSettings.equip(job);
      if (avro) {
        job.setInputFormatClass(EblaAvroInputFormat.class);
      } else {
        job.setInputFormatClass(changes ? EblaChangesInputFormat.class : EblaInputFormat.class);
      }
    }

    private void checkChoices(boolean changes) {
      checkState(cluster.isEmpty() != root.isEmpty(), "call either cluster(…) or root(…)");
      checkState(root.isEmpty() || !throughServers, "throughServers() needs cluster(…)");
      checkState(
          maxCells == Integer.MAX_VALUE || !(avro || changes),
          "maxCells(…) is for rows; changes and Avro records are always whole");
      for (Draft each : drafts) {
        checkState(
            !each.table.isEmpty() || !each.snapshot.isEmpty(),
            "call table(…) or snapshot(…) before apply()");
        checkState(
            root.isEmpty() || each.table.isEmpty(),
            "root(…) has only named snapshots; call snapshot(…), or name a cluster");
        checkState(
            each.since.isEmpty() != changes, "call changesSince(…) for every table or for none");
      }
    }

    private void checkUnnamed() {
      checkState(
          draft.table.isEmpty() && draft.snapshot.isEmpty(),
          "call and() between two tables or snapshots");
    }

    private static String notEmpty(String text, String what) {
      if (text.isEmpty()) {
        throw new IllegalArgumentException(what + " must not be empty");
      }
      return text;
    }
  }
}
