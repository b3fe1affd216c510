package dev.ebla.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.batch.BulkLoad;
import dev.ebla.batch.LoadOptions;
import dev.ebla.batch.archive.SnapshotArchive;
import dev.ebla.batch.read.Served;
import dev.ebla.batch.read.Snapshot;
import dev.ebla.batch.read.Split;
import dev.ebla.batch.read.SplitReader;
import dev.ebla.client.EblaClient;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import dev.ebla.testkit.MiniHdfs;
import java.io.IOException;
import java.net.URI;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * HDFS with permissions on, where the servers and the job are two users, and neither is its
 * superuser.
 */
class SecondUserTest {
  private static final TableSchema SCHEMA = TableSchema.builder().family("f").build();
  private static MiniHdfs hdfs;

  @BeforeAll
  static void start(@TempDir java.nio.file.Path folder) throws IOException {
    hdfs = new MiniHdfs(folder, 1);
    try (FileSystem fs = FileSystem.newInstance(hdfs.uri(), new Configuration())) {
      fs.setPermission(new Path("/"), new FsPermission("1777"));
    }
  }

  @AfterAll
  static void stop() {
    hdfs.close();
  }

  @ParameterizedTest
  @CsvSource({"022, 022", "022, 077", "077, 077"})
  void aJobLoadsAndReadsButCannotAlterTheFiles(
      String serversUmask, String jobsUmask, @TempDir java.nio.file.Path folder) throws Exception {
    URI root = hdfs.uri().resolve("/ebla" + serversUmask + jobsUmask);
    EmbeddedOptions options = EmbeddedOptions.DEFAULTS.withRoot(root, withUmask(serversUmask));
    try (EmbeddedCluster cluster =
            as("ebla", () -> EmbeddedCluster.start(folder.resolve("cluster"), options));
        EblaClient client = EblaClient.connect(cluster.address())) {
      client.admin().createTable("t", SCHEMA, List.of(Bytes.utf8("m")));
      Configuration conf = withUmask(jobsUmask);
      as(
          "job",
          () -> {
            try (BulkLoad load = BulkLoad.begin(client, "t", conf, LoadOptions.upsert())) {
              load.add(RowMutation.builder("a").set("f", "q", "loaded").build());
              load.add(RowMutation.builder("z").set("f", "q", "loaded").build());
              return load.commit();
            }
          });
      List<Row> expected = new ArrayList<>();
      client.table("t").scan(RowSet.ALL, Selection.NEWEST).forEach(expected::add);
      assertThat(expected).hasSize(2);

      as(
          "job",
          () -> {
            Snapshot snapshot = Snapshot.open(client, "t", RowSet.ALL, conf);
            List<Row> found = new ArrayList<>();
            for (Split split : snapshot.splits(RowSet.ALL, 2, 1)) {
              assertThat(Served.isNeeded(split, conf)).isEqualTo(serversUmask.equals("077"));
              try (SplitReader<Row> reader = SplitReader.ofRows(split, conf, Selection.NEWEST)) {
                for (Row row = reader.next(); row != null; row = reader.next()) {
                  found.add(row);
                }
              }
            }
            assertThat(found).isEqualTo(expected);
            for (Slice slice : snapshot.manifest().stackOf(RowRange.ALL).slices()) {
              assertUntouchable(FileSystem.get(root, conf), new Path(new Path(root), slice.file()));
            }
            return true;
          });

      if (serversUmask.equals("022")) {
        client.admin().createSnapshot("t", "backup");
        as(
            "job",
            () -> {
              SnapshotArchive local = new SnapshotArchive(folder.resolve("archive").toUri(), conf);
              local.exportFrom(client, "backup");
              local.importTo(client, "backup", "copy");
              return true;
            });
        assertThat(client.table("copy").scan(RowSet.ALL, Selection.NEWEST))
            .containsExactlyElementsOf(expected);
      }
    }
  }

  private static void assertUntouchable(FileSystem fs, Path file) {
    Stream.<ThrowingCallable>of(
            () -> fs.append(file).close(),
            () -> fs.truncate(file, 0),
            () -> fs.create(file, true).close(),
            () -> fs.delete(file, false),
            () -> fs.rename(file, file.suffix(".moved")),
            () -> fs.setPermission(file, new FsPermission("666")))
        .forEach(change -> assertThatThrownBy(change).isInstanceOf(AccessControlException.class));
  }

  private static Configuration withUmask(String umask) {
    Configuration conf = new Configuration();
    hdfs.clientSettings().forEach(conf::set);
    conf.set(FsPermission.UMASK_LABEL, umask);
    return conf;
  }

  private static <T> T as(String user, PrivilegedExceptionAction<T> work) throws Exception {
    return UserGroupInformation.createUserForTesting(user, new String[] {user}).doAs(work);
  }
}
