package dev.ebla.engines;

import dev.ebla.client.EblaClient;
import dev.ebla.engines.jobs.InvertJob;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** The tables of {@link InvertJob}, and the command that runs it as {@code hadoop jar} does. */
final class Words {
  private static final int ROWS = 1_000;
  private static final TableSchema SCHEMA =
      TableSchema.builder().family("f", GcRule.parse("versions=3")).build();

  private Words() {}

  /** Three tablets, whose rows are written live. */
  static void createSource(EblaClient client) {
    client.admin().createTable("words", SCHEMA, List.of(Bytes.utf8("1300"), Bytes.utf8("1600")));
    client
        .table("words")
        .mutateAll(
            IntStream.range(ROWS, 2 * ROWS)
                .mapToObj(i -> RowMutation.builder("" + i).set("f", "q", "w" + i).build())
                .toList());
  }

  static void createTarget(EblaClient client, String name) {
    client.admin().createTable(name, SCHEMA, List.of(Bytes.utf8("w15")));
  }

  /** The job keeps the even rows. */
  static List<String> inverted() {
    return IntStream.range(ROWS, 2 * ROWS)
        .filter(i -> i % 2 == 0)
        .mapToObj(i -> "w" + i + "=" + i)
        .toList();
  }

  /** Every version, as row=value. */
  static List<String> cells(EblaClient client, String table) {
    List<String> cells = new ArrayList<>();
    for (Row row : client.table(table).scan(RowSet.ALL, Selection.ALL_VERSIONS)) {
      row.cells().forEach(cell -> cells.add(row.key() + "=" + cell.value()));
    }
    return cells;
  }

  /** Returns what the job prints, by name. */
  static Map<String, String> invert(
      Path folder, String hadoop, Path conf, String cluster, String target) throws Exception {
    String jar = Jars.job(folder, Jars.OWN_LIBRARIES).toString();
    List<String> command =
        Program.java(hadoop, Program.HADOOP_LOGS, "org.apache.hadoop.util.RunJar", jar);
    command.addAll(List.of(InvertJob.class.getName(), "-conf", conf.toString(), cluster, target));
    Map<String, String> environment =
        Map.of(
            "HADOOP_CLASSPATH", Jars.MAPREDUCE.toString(), "HADOOP_USE_CLIENT_CLASSLOADER", "true");
    try (Program job = new Program("job-" + target, folder, environment, command)) {
      return job.output().stream()
          .map(line -> line.split("=", 2))
          .collect(Collectors.toMap(pair -> pair[0], pair -> pair[pair.length - 1]));
    }
  }

  static Path write(Configuration conf, Path file) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      conf.writeXml(out);
    }
    return file;
  }
}
