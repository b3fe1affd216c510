package dev.ebla.spark;

import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.client.Table;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TypedSchema;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import scala.collection.immutable.Seq;

class SparkWriteTest extends SparkFixture {
  @Test
  void everyTypeRoundTripsAsKeyAndValueAndIsTheSameInTheClient() {
    String values =
        "true a, -2Y b, -300S c, -70000 d, -5000000000L e, -1.5F f, -0.25D g, DATE'1969-12-31' h,"
            + " TIMESTAMP'2027-01-04 10:00:00.000001' i, 'é' j, X'00FF' k";
    sql("CREATE TABLE in_key TBLPROPERTIES ('key'='k,j,i,h,g,f,e,d,c,b,a') AS SELECT " + values);
    sql("CREATE TABLE in_values TBLPROPERTIES ('key'='id') AS SELECT 1 id, " + values);

    String shown = "SELECT a, b, c, d, e, f, g, string(h), string(i), j, hex(k) FROM ";
    List<String> expected = sql(shown + "(SELECT " + values + ")");
    assertThat(sql(shown + "in_key")).isEqualTo(expected);
    assertThat(sql(shown + "in_values")).isEqualTo(expected);
    Table table = client.table("in_values");
    TypedSchema typed = table.descriptor().schema().requireTyped();
    assertThat(typed.values(table.get(typed.encodeKey(List.of(1)), Selection.NEWEST).orElseThrow()))
        .containsEntry("b", (byte) -2)
        .containsEntry("f", -1.5F)
        .containsEntry("h", LocalDate.of(1969, 12, 31))
        .containsEntry("i", Instant.parse("2027-01-04T10:00:00.000001Z"))
        .containsEntry("j", "é");
  }

  @Test
  void nullErasesAndAnOmittedColumnKeeps() throws Exception {
    sql("CREATE TABLE upserts (k INT, a STRING, b BIGINT) TBLPROPERTIES ('key'='k')");
    sql("INSERT INTO upserts SELECT id, 'old', 7 FROM range(1, 8)");

    sql("INSERT INTO upserts VALUES (1, NULL, NULL), (9, '', NULL)");
    sql("INSERT INTO upserts (k, a) VALUES (2, 'new')");
    sql("INSERT INTO upserts SELECT 3, CAST(NULL AS STRING), 8L");
    sql("INSERT INTO upserts (k, b) SELECT 4, NULL");
    spark.sql("SELECT 5 k, 9L b").writeTo("upserts").append();
    spark.sql("SELECT 6 k, 'x' a").withColumn("b", lit(null)).writeTo("upserts").append();
    sql("INSERT INTO upserts (k) VALUES (7), (8)");

    assertThat(sql("SELECT * FROM upserts"))
        .containsExactly(
            "1,null,null",
            "2,new,7",
            "3,null,8",
            "4,old,null",
            "5,old,9",
            "6,x,null",
            "7,old,7",
            "8,null,null",
            "9,,null");
  }

  @Test
  void anOmittedColumnWithALengthLimitKeepsItsValue() throws Exception {
    sql(
        "CREATE TABLE limited (k INT, v VARCHAR(5), c CHAR(1), s STRUCT<x: VARCHAR(3)>, a ARRAY<CHAR(1)>, m MAP<INT, VARCHAR(1)>) TBLPROPERTIES ('key'='k')");
    sql(
        "INSERT INTO limited SELECT id, 'v', 'c', named_struct('x', 's'), array('a'), map(1, 'm') FROM range(1, 4)");

    sql("INSERT INTO limited (k) VALUES (1)");
    spark.sql("SELECT 2 k, 'new' v").writeTo("limited").append();
    sql("INSERT INTO limited (k, v, s, a) VALUES (3, NULL, NULL, NULL)");

    assertThat(sql("SELECT k, v, c, s.x, a[0], m[1] FROM limited"))
        .containsExactly("1,v,c,s,a,m", "2,new,c,s,a,m", "3,null,c,null,null,m");
  }

  @Test
  void aTypedNullErasesEvenWhereSparkAddsNothingToTheQuery() throws Exception {
    sql("CREATE TABLE erased TBLPROPERTIES ('key'='k') AS SELECT 1 k, 'old' a");
    Column typedNull = ExpressionUtils.column(Literal.create(null, DataTypes.StringType));
    spark.table("erased").withColumn("a", typedNull).writeTo("erased").append();

    assertThat(sql("SELECT * FROM erased")).containsExactly("1,null");
  }

  @Test
  void twoReferencesToATableInOneQueryShareASnapshot() {
    sql("CREATE TABLE shared TBLPROPERTIES ('key'='k') AS SELECT 1 k");
    Dataset<Row> both = spark.table("shared").union(spark.table("shared"));
    Seq<SparkPlan> scans = both.queryExecution().sparkPlan().collectLeaves();
    ((BatchScanExec) scans.head()).inputPartitions();
    sql("INSERT INTO shared VALUES (2)");

    assertThat(rows(both)).containsExactly("1", "1");
    assertThat(sql("SELECT * FROM shared")).containsExactly("1", "2");
  }

  @Test
  void readsWritesThatWereNeverFlushed() {
    sql("CREATE TABLE live (k INT, v STRING) TBLPROPERTIES ('key'='k')");
    sql("INSERT INTO live VALUES (1, 'loaded'), (2, 'loaded')");
    Table table = client.table("live");
    table.mutate(table.descriptor().schema().requireTyped().upsert(Map.of("k", 2, "v", "live")));

    assertThat(rows(spark.read().format("ebla").option("cluster", cluster.address()).load("live")))
        .containsExactly("1,loaded", "2,live");
  }

  @Test
  void overwriteReplacesEverythingEvenFromItselfOrFromNothing() {
    sql("CREATE TABLE replaced TBLPROPERTIES ('key'='id') AS SELECT id FROM range(4)");
    sql("INSERT OVERWRITE replaced SELECT id + 10 FROM replaced WHERE id < 2");
    assertThat(sql("SELECT * FROM replaced")).containsExactly("10", "11");

    spark
        .range(0)
        .write()
        .format("ebla")
        .option("cluster", cluster.address())
        .mode("overwrite")
        .save("replaced");
    assertThat(sql("SELECT count(*) FROM replaced")).containsExactly("0");
  }

  @Test
  void aFailedWriteChangesNothing() {
    sql("CREATE TABLE guarded (k BIGINT, v BIGINT) TBLPROPERTIES ('key'='k')");
    sql("INSERT INTO guarded VALUES (-1, 0)");

    assertThatThrownBy(() ->
            sql("INSERT OVERWRITE guarded SELECT id, 1 div (99 - id) FROM range(0, 100, 1, 4)"))
        .hasStackTraceContaining("DIVIDE_BY_ZERO");
    for (int tasks : new int[] {1, 4}) {
      assertThatThrownBy(() ->
              sql("INSERT INTO guarded SELECT id % 99, 1 FROM range(0, 100, 1, " + tasks + ")"))
          .hasStackTraceContaining("two rows in one write have the key [0]");
    }
    assertThatThrownBy(() -> sql("INSERT INTO guarded VALUES (NULL, 1)"))
        .hasStackTraceContaining("NOT_NULL");

    assertThatThrownBy(
            () -> sql("CREATE TABLE half TBLPROPERTIES ('key'='k') AS SELECT 1 k FROM range(2)"))
        .hasStackTraceContaining("two rows");

    assertThat(sql("SELECT * FROM guarded")).containsExactly("-1,0");
    assertThat(client.admin().tables()).doesNotContain("half");
    assertThat(filesUnder("staging")).isEmpty();
  }

  @Test
  void aRetriedTaskAndARepeatedLoadIdWriteOnce() throws Exception {
    sql("CREATE TABLE once (id BIGINT, v BIGINT) TBLPROPERTIES ('key'='id')");
    UDF1<Long, Long> failsAtFirst =
        id -> {
          if (id == 70 && TaskContext.get().attemptNumber() == 0) {
            throw new IllegalStateException("the first attempt dies");
          }
          return 1L;
        };
    Dataset<Row> ids = spark.range(0, 100, 1, 4).toDF();
    ids.withColumn("v", udf(failsAtFirst, DataTypes.LongType).apply(ids.col("id")))
        .writeTo("once")
        .option("load-id", "monday")
        .append();
    ids.withColumn("v", lit(2L)).writeTo("once").option("load-id", "monday").append();

    assertThat(sql("SELECT count(*), sum(v) FROM once")).containsExactly("100,100");
  }

  @Test
  void aLargeLoadIntoAnEmptyTableChoosesItsOwnTablets() {
    String query =
        "SELECT md5(string(id)) k, repeat(sha2(string(id), 512), 4) wide, string(id % 9) few,"
            + " if(id % 3 = 0, NULL, id / 100) price FROM range(0, 80000, 1, 30)";
    sql("CREATE TABLE large TBLPROPERTIES ('key'='k') AS " + query);

    assertThat(client.admin().tablets("large")).hasSize(2);
    String checksum = "SELECT count(*), bit_xor(xxhash64(*)) FROM ";
    assertThat(sql(checksum + "large")).isEqualTo(sql(checksum + "(" + query + ")"));
  }
}
