package dev.ebla.spark;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StreamingTest extends SparkFixture {
  private static void runOnce(DataStreamWriter<Row> writer, Path checkpoint, String table)
      throws Exception {
    writer
        .option("checkpointLocation", checkpoint.toString())
        .trigger(Trigger.AvailableNow())
        .toTable(table)
        .awaitTermination();
  }

  @Test
  void eachBatchOfChangesIsAppliedOnceThoughItsCheckpointIsLost(@TempDir Path checkpoint)
      throws Exception {
    sql("CREATE TABLE origin TBLPROPERTIES ('key'='k') AS SELECT 1 k, 'a' v");
    sql(
        "CREATE TABLE mirror (k INT, v STRING, note STRING) TBLPROPERTIES ('key'='k', 'rule'='versions=3')");
    put("mirror", Map.of("k", 1, "note", "kept"));
    DataStreamWriter<Row> copy =
        spark
            .readStream()
            .table("origin.changes")
            .where("_change_type != 'update_preimage'")
            .select("v", "k")
            .writeStream();
    runOnce(copy, checkpoint, "mirror");
    put("origin", Map.of("k", 2, "v", "b"));
    runOnce(copy, checkpoint, "mirror");

    // As if the driver had died after the load's commit, and before Spark recorded it.
    Files.delete(checkpoint.resolve("commits/1"));
    Files.delete(checkpoint.resolve("commits/.1.crc"));
    put("origin", Map.of("k", 1, "v", "c"));
    runOnce(copy, checkpoint, "mirror");
    runOnce(copy, checkpoint, "mirror");

    assertThat(sql("SELECT * FROM mirror")).containsExactly("1,c,kept", "2,b,null");
    assertThat(sql("SELECT string(value) FROM mirror.cells"))
        .containsExactly("a", "b", "c", "kept");
    assertThat(client.admin().snapshots())
        .filteredOn(one -> one.table().equals("origin"))
        .hasSize(2);
  }

  @Test
  void aRunningAggregateIsUpserted(@TempDir Path checkpoint) throws Exception {
    sql("CREATE TABLE events TBLPROPERTIES ('key'='id') AS SELECT id FROM range(3)");
    sql("CREATE TABLE totals (odd BIGINT, count BIGINT) TBLPROPERTIES ('key'='odd')");
    StreamingQuery query =
        spark
            .readStream()
            .option("poll-interval", "50ms")
            .table("events.changes")
            .groupBy(col("id").mod(2).as("odd"))
            .count()
            .writeStream()
            .outputMode("update")
            .format("ebla")
            .option("cluster", cluster.address())
            .option("checkpointLocation", checkpoint.toString())
            .start("totals");
    try {
      query.processAllAvailable();
      put("events", Map.of("id", 5L));
      await()
          .atMost(Duration.ofMinutes(2))
          .untilAsserted(
              () -> assertThat(sql("SELECT * FROM totals")).containsExactly("0,2", "1,2"));
    } finally {
      query.stop();
    }
  }

  @Test
  void onlyTheFirstBatchOfACompleteStreamLeavesASnapshot(@TempDir Path checkpoint)
      throws Exception {
    sql("CREATE TABLE counted TBLPROPERTIES ('key'='id') AS SELECT 1L id");
    sql("CREATE TABLE counts TBLPROPERTIES ('key'='count') AS SELECT 99L count");
    DataStreamWriter<Row> counts =
        spark
            .readStream()
            .table("counted.changes")
            .groupBy()
            .count()
            .writeStream()
            .outputMode("complete");

    runOnce(counts, checkpoint, "counts");
    put("counted", Map.of("id", 2L));
    runOnce(counts, checkpoint, "counts");

    assertThat(sql("SELECT * FROM counts")).containsExactly("2");
    assertThat(client.admin().snapshots())
        .filteredOn(one -> one.table().equals("counts"))
        .extracting(one -> sql("SELECT * FROM counts VERSION AS OF '" + one.name() + "'"))
        .containsExactly(List.of("99"));
  }

  @Test
  void aStreamWhoseColumnsDoNotFitIsRefused(@TempDir Path checkpoint) {
    sql("CREATE TABLE narrow TBLPROPERTIES ('key'='k') AS SELECT 1 k");
    DataStreamWriter<Row> wider =
        spark.readStream().table("narrow.changes").selectExpr("bigint(k) k").writeStream();
    assertThatThrownBy(() -> runOnce(wider, checkpoint, "narrow"))
        .hasMessageContaining("takes 'k' as INT; cast it");
  }
}
