package dev.ebla.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ebla.batch.BulkLoad;
import dev.ebla.batch.LoadOptions;
import dev.ebla.batch.read.Snapshot;
import dev.ebla.batch.read.Split;
import dev.ebla.client.Admin;
import dev.ebla.client.Table;
import dev.ebla.client.TabletLocation;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.testkit.EblaExtension;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** With one replica of each block, chance would put a third of them beside their tablet. */
class LocalityTest {
  private static final int ROWS = 900;

  @RegisterExtension
  static EblaExtension ebla =
      EblaExtension.onHdfs(3)
          .withSetting("hadoop.dfs.replication", "1")
          .withSetting("compaction.major-delay", "2s");

  @Test
  void splitsNameTheHostsThatHaveTheirBlocks() throws Exception {
    Admin admin = ebla.client().admin();
    TableSchema schema = TableSchema.builder().family("f").build();
    admin.createTable(
        "t", schema, IntStream.range(1, 9).mapToObj(i -> Bytes.utf8("" + i)).toList());
    assertThat(admin.tablets("t").stream().map(TabletLocation::host).distinct()).hasSize(3);

    try (BulkLoad load = BulkLoad.begin(ebla.client(), "t", hadoop(), LoadOptions.upsert())) {
      for (RowMutation row : rows("loaded")) {
        load.add(row);
      }
      load.commit();
    }
    checkLocality("after a load");

    Table table = ebla.client().table("t");
    table.mutateAll(rows("written"));
    checkLocality("after live writes");
    assertThat(rewritten()).isZero();

    admin.drain(ebla.serverAddress(0));
    await().atMost(Duration.ofMinutes(1)).until(() -> rewritten() >= 3);
    checkLocality("after a move");
    assertThat(rewritten()).as("only the tablets that moved").isEqualTo(3);
    assertThat(table.count()).isEqualTo(ROWS);
  }

  private static Configuration hadoop() {
    Configuration hadoop = ebla.hadoopConfiguration();
    hadoop.set("dfs.replication", "1");
    return hadoop;
  }

  private static List<RowMutation> rows(String value) {
    return IntStream.range(0, ROWS)
        .mapToObj(i -> RowMutation.builder(i % 9 + "-" + i).set("f", "q", value).build())
        .toList();
  }

  private static long rewritten() {
    return ebla.client().admin().events("t").stream()
        .filter(one -> one.detail().startsWith("major"))
        .count();
  }

  private static void checkLocality(String when) throws IOException {
    List<TabletLocation> tablets = ebla.client().admin().tablets("t");
    Snapshot snapshot = Snapshot.open(ebla.client(), "t", RowSet.ALL, hadoop());
    List<BlockLocation> near = new ArrayList<>();
    List<BlockLocation> all = new ArrayList<>();
    for (Split split : snapshot.splits(RowSet.ALL, 4, Long.MAX_VALUE)) {
      for (Split.Piece piece : split.pieces()) {
        assertThat(tablets)
            .filteredOn(tablet -> tablet.range().overlaps(piece.rows().span()))
            .extracting(TabletLocation::host)
            .containsExactly(split.host());
        for (BlockLocation block : blocksOf(new Path(split.root()), piece)) {
          assertThat(block.getHosts()).hasSize(1);
          all.add(block);
          if (block.getHosts()[0].equals(split.host())) {
            near.add(block);
          }
        }
      }
    }
    snapshot.release();
    System.out.printf("%s, %d of %d bytes are local%n", when, bytesIn(near), bytesIn(all));
    assertThat(all).hasSizeGreaterThanOrEqualTo(tablets.size());
    assertThat((double) bytesIn(near) / bytesIn(all)).as(when).isGreaterThanOrEqualTo(0.95);
  }

  private static List<BlockLocation> blocksOf(Path root, Split.Piece piece) throws IOException {
    FileSystem fs = root.getFileSystem(hadoop());
    List<BlockLocation> blocks = new ArrayList<>();
    for (Slice slice : piece.stack().slices()) {
      Collections.addAll(
          blocks, fs.getFileBlockLocations(new Path(root, slice.file()), 0, slice.fileBytes()));
    }
    return blocks;
  }

  private static long bytesIn(List<BlockLocation> blocks) {
    return blocks.stream().mapToLong(BlockLocation::getLength).sum();
  }
}
