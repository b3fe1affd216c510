package dev.ebla.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException;
import dev.ebla.client.Table;
import dev.ebla.client.jobs.JobControl;
import dev.ebla.client.jobs.JobSnapshot;
import dev.ebla.client.jobs.LoadTicket;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.FileSystems;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.entry.RowEdit;
import dev.ebla.storage.manifest.Manifest;
import dev.ebla.storage.memtable.Memtable;
import dev.ebla.storage.merge.Compactions;
import dev.ebla.storage.merge.RowCursor;
import dev.ebla.storage.merge.TabletView;
import dev.ebla.storage.sstable.NewFile;
import dev.ebla.storage.sstable.SSTableStore;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Small tables of text, with one column, and jobs on them. */
public final class Fixtures {
  public static final TableSchema SCHEMA =
      TableSchema.builder().family("f", new GcRule.MaxVersions(1)).build();

  private Fixtures() {}

  public static List<Bytes> keys(String... keys) {
    return Stream.of(keys).map(Bytes::utf8).toList();
  }

  public static RowRange range(String start, String end) {
    return new RowRange(Bytes.utf8(start), Bytes.utf8(end));
  }

  public static RowMutation put(String row, String value) {
    return RowMutation.builder(row).set("f", "q", value).build();
  }

  public static Map<String, String> rows(String value, String... keys) {
    return new TreeMap<>(Stream.of(keys).collect(Collectors.toMap(key -> key, key -> value)));
  }

  public static void putAll(Table table, Map<String, String> rows) {
    table.mutateAll(puts(rows));
  }

  public static Map<String, String> contents(Table table) {
    Map<String, String> found = new TreeMap<>();
    table.scan(RowSet.ALL, Selection.NEWEST).forEach(row -> add(found, row));
    return found;
  }

  /** Reads a snapshot from its files, as a task does. */
  public static Map<String, String> contents(JobSnapshot snapshot) throws IOException {
    Map<String, String> found = new TreeMap<>();
    Path root = new Path(snapshot.root());
    try (FileSystem fs = FileSystems.open(snapshot.root(), hadoop());
        SSTableStore store = new SSTableStore(fs, root, 1 << 20)) {
      Manifest manifest =
          Manifest.read(snapshot.manifest(), fs, new Path(root, snapshot.manifestFile()));
      for (Manifest.Tablet tablet : manifest.tablets()) {
        RowCursor cursor =
            new TabletView(
                    manifest.table().schema(),
                    List.of(),
                    tablet.stack(),
                    store,
                    manifest.nowMicros())
                .scan(RowSet.of(tablet.range()), Selection.NEWEST);
        while (cursor.nextRow()) {
          add(found, cursor.readRow());
        }
      }
    }
    return found;
  }

  /** Writes one SSTable in the ticket's folder, with cells that take the commit's timestamp. */
  public static List<Slice> stage(LoadTicket ticket, Map<String, String> rows) throws IOException {
    return stage(ticket, puts(rows));
  }

  public static List<Slice> stage(LoadTicket ticket, List<RowMutation> rows) throws IOException {
    TableSchema schema = ticket.table().schema();
    Memtable memtable = new Memtable();
    rows.forEach(row -> memtable.apply(RowEdit.of(schema, row, Entry.UNSTAMPED)));
    try (FileSystem fs = FileSystems.open(ticket.root(), hadoop());
        SSTableStore store = new SSTableStore(fs, new Path(ticket.root()), 1 << 20)) {
      return Compactions.flush(
          store,
          schema,
          memtable,
          () -> new NewFile(ticket.stagingFolder() + "/" + UUID.randomUUID() + ".sst", List.of()));
    }
  }

  public static void load(
      EblaClient client, String table, Map<String, String> rows, RowSet overwrite)
      throws IOException {
    JobControl jobs = JobControl.of(client);
    LoadTicket ticket = jobs.beginLoad(table, UUID.randomUUID().toString());
    assertThat(jobs.commitLoad(ticket.attemptId(), stage(ticket, rows), overwrite)).isTrue();
  }

  public static Predicate<Throwable> failsWith(EblaException.Code code) {
    return failure -> failure instanceof EblaException e && e.code() == code;
  }

  /** The files at any depth in a folder whose names end so, in order. */
  public static List<java.nio.file.Path> filesIn(java.nio.file.Path folder, String suffix) {
    List<java.nio.file.Path> found = new ArrayList<>();
    for (File child : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
      if (child.isDirectory()) {
        found.addAll(filesIn(child.toPath(), suffix));
      } else if (child.getName().endsWith(suffix)) {
        found.add(child.toPath());
      }
    }
    Collections.sort(found);
    return found;
  }

  private static List<RowMutation> puts(Map<String, String> rows) {
    return rows.entrySet().stream().map(row -> put(row.getKey(), row.getValue())).toList();
  }

  private static Configuration hadoop() {
    return new Configuration(false);
  }

  private static void add(Map<String, String> found, Row row) {
    String earlier = found.put(row.key().toUtf8(), row.cells().get(0).value().toUtf8());
    assertThat(earlier).as("a second copy of row %s", row.key()).isNull();
  }
}
