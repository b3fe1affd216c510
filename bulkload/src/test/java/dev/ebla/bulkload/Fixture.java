package dev.ebla.bulkload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.ebla.client.EblaClient;
import dev.ebla.client.RowScanner;
import dev.ebla.model.Row;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.server.embedded.ClusterDirectory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One embedded cluster for all tests of the JVM, and for each test a folder and a table's name. */
final class Fixture implements BeforeEachCallback {
  static final Configuration CONF = new Configuration();

  private static final AtomicInteger NAMES = new AtomicInteger();

  private record Shared(Path root, ClusterDirectory cluster, EblaClient client)
      implements AutoCloseable {
    @Override
    public void close() throws IOException {
      client.close();
      cluster.close();
      MoreFiles.deleteRecursively(root, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  EblaClient client;
  Path clusterFolder;
  Path folder;
  String table;

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    Shared shared =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .getOrComputeIfAbsent(Shared.class, key -> start(), Shared.class);
    client = shared.client();
    clusterFolder = shared.root().resolve("cluster");
    table = newName();
    folder = Files.createDirectory(shared.root().resolve(table));
  }

  private static Shared start() {
    try {
      Path root = Files.createTempDirectory("ebla-bulkload-");
      ClusterDirectory cluster = ClusterDirectory.open(root.resolve("cluster"));
      return new Shared(root, cluster, EblaClient.connect(cluster.address()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String newName() {
    return "t" + NAMES.incrementAndGet();
  }

  org.apache.hadoop.fs.Path path(String name) {
    return new org.apache.hadoop.fs.Path("file", null, folder.resolve(name).toString());
  }

  /** Writes a file, and returns it as an input. */
  Input file(String name, String text) throws IOException {
    return file(name, text.getBytes(UTF_8));
  }

  Input file(String name, byte[] bytes) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.write(folder.resolve(name), bytes);
    return input(name);
  }

  Input input(String... names) {
    return Input.of(Arrays.stream(names).map(this::path).toList());
  }

  FileLoad load(Input input) {
    return FileLoad.of(table, input, CONF);
  }

  /** Loads into another, new table, and returns its name. */
  String loadAnew(Input input, UnaryOperator<FileLoad> options) throws IOException {
    String name = newName();
    options.apply(FileLoad.of(name, input, CONF)).run(client);
    return name;
  }

  AbstractThrowableAssert<?, ?> refused(FileLoad load) {
    return assertThatThrownBy(() -> load.run(client)).isInstanceOf(IllegalArgumentException.class);
  }

  TableSchema schema(String name) {
    return client.admin().describeTable(name).schema();
  }

  /** As "name TYPE, name TYPE". */
  String types(String name) {
    return schema(name).requireTyped().fields().stream()
        .map(f -> f.name() + " " + f.type())
        .collect(joining(", "));
  }

  List<Row> cells(String name) {
    List<Row> rows = new ArrayList<>();
    try (RowScanner scanner = client.table(name).scan(RowSet.ALL, Selection.ALL_VERSIONS)) {
      scanner.forEach(rows::add);
    }
    return rows;
  }

  List<Map<String, Object>> values(String name) {
    return cells(name).stream().map(schema(name).requireTyped()::values).toList();
  }

  /** Each row as its values with a bar between them. */
  List<String> rows(String name) {
    return values(name).stream()
        .map(row -> row.values().stream().map(String::valueOf).collect(joining("|")))
        .toList();
  }

  List<String> rows() {
    return rows(table);
  }
}
