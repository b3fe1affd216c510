package dev.ebla.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.batch.read.Snapshot;
import dev.ebla.client.EblaClient;
import dev.ebla.model.RowMutation;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.server.embedded.EmbeddedCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.DataFrameReader;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Named snapshots, the changes between them, and the other ways to the same rows. */
class SnapshotTest extends SparkFixture {
  @BeforeAll
  static void history() {
    sql(
        "CREATE TABLE stock TBLPROPERTIES ('key'='k') AS SELECT int(id) k, int(id) v FROM range(4)");
    client.admin().createSnapshot("stock", "monday");
    sql("INSERT INTO stock VALUES (0, 0), (1, 10), (7, NULL)");
    sql("DELETE FROM stock WHERE k = 2");
    client.admin().createSnapshot("stock", "tuesday");
    put("stock", Map.of("k", 3, "v", 30));
  }

  @Test
  void readsATableAsOfASnapshotOfThatTable() {
    assertThat(sql("SELECT * FROM stock VERSION AS OF 'monday' WHERE k > 1"))
        .containsExactly("2,2", "3,3");
    assertThat(rows(format().option("versionAsOf", "tuesday").load("stock")))
        .containsExactly("0,0", "1,10", "3,3", "7,null");
    assertRefused("SELECT * FROM other VERSION AS OF 'monday'", "is of table 'stock'");
    assertRefused("SELECT * FROM stock VERSION AS OF 'sunday'", "no snapshot is named 'sunday'");
  }

  @Test
  void changesAreTheRowsWhoseValuesDiffer() {
    assertThat(sql("SELECT * FROM stock.changes WITH ('from'='monday', 'to'='tuesday')"))
        .containsExactly(
            "1,1,update_preimage", "1,10,update_postimage", "2,2,delete", "7,null,insert");
    assertThat(
            rows(
                format()
                    .option("view", "changes")
                    .option("from", "tuesday")
                    .load("stock")
                    .where("_change_type = 'update_postimage' AND k > 2")))
        .containsExactly("3,30,update_postimage");
    assertRefused("SELECT * FROM stock.changes", "need the option 'from'");
  }

  @Test
  void theServedPathGivesTheSameRows() {
    assertThat(sql("SELECT k, sum(v) FROM stock WITH ('served'='true') WHERE v > 0 GROUP BY k"))
        .containsExactly("1,10", "3,30");
    assertThat(metric("blocksRead", spark.read().option("served", true).table("stock"))).isZero();
    assertThat(metric("blocksRead", spark.table("stock"))).isPositive();
  }

  @Test
  void aSnapshotIsReadableWithItsClusterDown(@TempDir Path home) throws Exception {
    String root;
    try (EmbeddedCluster other = EmbeddedCluster.start(home);
        EblaClient own = EblaClient.connect(other.address())) {
      own.admin().createTable("kept", TableSchema.builder().family("f").build(), List.of());
      own.table("kept").mutate(RowMutation.builder("r").set("f", "q", "v").build());
      own.admin().createSnapshot("kept", "last");
      root = Snapshot.openNamed(own, "last", new Configuration()).root().toString();
    }
    assertThat(
            rows(
                spark
                    .read()
                    .format("ebla")
                    .option("root", root)
                    .option("versionAsOf", "last")
                    .load()
                    .select("row", "value")))
        .containsExactly("x72,x76");
  }

  @Test
  void eachQuerySeesEveryRowOnceWhileTabletsSplitAndMerge() {
    sql("CREATE TABLE moving TBLPROPERTIES ('key'='id') AS SELECT id FROM range(1000)");
    TypedSchema typed = client.admin().describeTable("moving").schema().requireTyped();
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Void> churn =
        CompletableFuture.runAsync(() -> {
          for (long i = 1; !done.get(); i++) {
            client.admin().split("moving", List.of(typed.encodeKey(List.of(i * 137 % 1000))));
            client.admin().merge("moving");
          }
        });
    try {
      for (int i = 0; i < 8; i++) {
        assertThat(sql("SELECT count(*), sum(id) FROM moving")).containsExactly("1000,499500");
      }
    } finally {
      done.set(true);
      churn.join();
    }
  }

  private static DataFrameReader format() {
    return spark.read().format("ebla").option("cluster", cluster.address());
  }
}
