package dev.ebla.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What is pushed down, and how little it then reads. */
class SparkPushdownTest extends SparkFixture {
  private static final String VISITS =
      "SELECT concat('site', id div 20000) site, concat('https://example.org/', 100000 + id % 20000) page,"
          + " id v, string(id % 7) tag FROM range(100000)";

  @BeforeAll
  static void load() {
    sql("CREATE TABLE visits TBLPROPERTIES ('key'='site,page', 'block-size'='4k') AS " + VISITS);
  }

  @Test
  void keyPredicatesBecomeRanges() {
    String page = "'https://example.org/10000%d'";
    assertThat(scanned("site = 'site1' AND page < " + page.formatted(3))).isEqualTo(3);
    assertThat(scanned("site IN ('site1', 'site3') AND page LIKE 'https://example.org/1000%'"))
        .isEqualTo(200);
    assertThat(
            scanned(
                "(site = 'site1' AND page = %s) OR (site = 'site2' AND page <= %s)"
                    .formatted(page.formatted(5), page.formatted(1))))
        .isEqualTo(3);
    assertThat(scanned("site > 'site4' OR site < 'site'")).isZero();
  }

  @Test
  void blocksAreSkippedPastALeadingKeyPartAndByValue() {
    assertThat(scanned("page = 'https://example.org/110000'")).isBetween(5L, 20_000L);
    assertThat(scanned("v BETWEEN 500 AND 510 OR v = 90000")).isBetween(12L, 3_000L);
    assertThat(metric("blocksSkipped", spark.sql("SELECT * FROM visits WHERE v < 5")))
        .isGreaterThan(100);
  }

  @Test
  void skippingNeverBringsAnOldValueBack() {
    sql("CREATE TABLE layered TBLPROPERTIES ('key'='k') AS SELECT 1 k, 1 v");
    sql("INSERT INTO layered VALUES (1, 9)");
    assertThat(sql("SELECT * FROM layered WHERE v < 5")).isEmpty();
    put("layered", Map.of("k", 1, "v", 2));
    assertThat(sql("SELECT * FROM layered WHERE v > 5")).isEmpty();
    assertThat(sql("SELECT * FROM layered WHERE v < 5")).containsExactly("1,2");
  }

  @Test
  void longsAndDoublesCompareAsInSpark() {
    sql(
        "CREATE TABLE ordered TBLPROPERTIES ('key'='k') AS SELECT col1 k, col1 v, double(col2) d, col3 c FROM VALUES"
            + " (-9223372036854775808L, '-inf', 'x'), (-2, '-0.0', 'y'), (0, '0', 'z'), (3, '3', NULL), (7, 'nan', NULL), (9223372036854775807L, 'inf', NULL)");
    for (String column : List.of("k", "v", "d")) {
      assertThat(sql("SELECT k FROM ordered WHERE " + column + " < 5"))
          .containsExactly("-2", "-9223372036854775808", "0", "3");
    }
    assertThat(sql("SELECT k FROM ordered WHERE d = 0")).containsExactly("-2", "0");
    assertThat(sql("SELECT k FROM ordered WHERE d > double('inf')")).containsExactly("7");
    assertThat(
            sql(
                "SELECT k FROM ordered WHERE d IN (0, double('nan'), 11, 12, 13, 14, 15, 16, 17, 18, 19)"))
        .containsExactly("-2", "0", "7");
    assertThat(sql("SELECT c FROM ordered WHERE c IN ('x', 'y')")).containsExactly("x", "y");
  }

  @Test
  void aLongListOfKeysReadsOnlyItsBlocks() {
    sql("CREATE TABLE million TBLPROPERTIES ('key'='id') AS SELECT id FROM range(1000000)");
    Column listed =
        col("id").isInCollection(LongStream.range(0, 50_000).map(i -> 2 * i).boxed().toList());
    Dataset<Row> some = spark.table("million").where(listed).groupBy().count();

    assertThat(metric("blocksRead", some)).isEqualTo(100_000 / 4096 + 1);
    assertThat(rows(some)).containsExactly("50000");
    assertThat(spark.table("million").where(not(listed)).count()).isEqualTo(950_000);
    assertThat(sql("SELECT id FROM million WHERE id % 999999 = 0")).containsExactly("0", "999999");
    assertThat(sql("SELECT count(*), max(n) FROM (SELECT id, count(*) n FROM million GROUP BY id)"))
        .containsExactly("1000000,1");
  }

  @Test
  void aTimestampIsFoundWithEitherOfSparksTimeClasses() {
    sql(
        "CREATE TABLE timed TBLPROPERTIES ('key'='t') AS SELECT TIMESTAMP'2027-01-04 10:00:00.5' t, 1 v");
    Instant time = Instant.parse("2027-01-04T10:00:00.5Z");
    for (boolean java8 : new boolean[] {true, false}) {
      SparkSession session = spark.newSession();
      session.conf().set("spark.sql.datetime.java8API.enabled", java8);
      Column literal = lit(java8 ? time : java.sql.Timestamp.from(time));
      assertThat(rows(session.table("timed").where(col("t").equalTo(literal)).select("v")))
          .containsExactly("1");
    }
  }

  @Test
  void aggregatesAndLimitsRunInTheReader() {
    String grouped =
        "SELECT tag, count(*), sum(v), min(page), max(v) FROM %s WHERE v >= 10 GROUP BY tag";
    assertThat(sql(grouped.formatted("visits")))
        .isEqualTo(sql(grouped.formatted("(" + VISITS + ")")));
    assertThat(metric("numOutputRows", spark.sql(grouped.formatted("visits")))).isEqualTo(7);
    assertThat(sql("SELECT count(*), sum(v) FROM visits WHERE site = 'none'"))
        .containsExactly("0,null");
    assertThat(metric("numOutputRows", spark.sql("SELECT * FROM visits WHERE tag = '3' LIMIT 5")))
        .isEqualTo(5);
  }

  @Test
  void anOverflowIsLeftToSpark() {
    sql(
        "CREATE TABLE huge TBLPROPERTIES ('key'='id') AS SELECT id, 9223372036854775807L n, 99.99BD d FROM range(4)");
    assertRefused("SELECT sum(n) FROM huge", "ARITHMETIC_OVERFLOW");
    assertThat(sql("SELECT try_sum(n), sum(d) FROM huge")).containsExactly("null,399.96");
    assertThat(sql("SELECT avg(n) FROM huge")).containsExactly("9.223372036854776E18");
  }

  @Test
  void aCollationIsLeftToSpark() {
    sql("CREATE TABLE collated (k INT, s STRING COLLATE UTF8_LCASE) TBLPROPERTIES ('key'='k')");
    sql("INSERT INTO collated VALUES (1, 'a'), (2, 'A'), (3, 'B')");
    assertThat(sql("SELECT k FROM collated WHERE s = 'a'")).containsExactly("1", "2");
    assertThat(sql("SELECT lower(s), count(*) FROM collated GROUP BY s"))
        .containsExactly("a,2", "b,1");
    assertThat(sql("SELECT max(s) FROM collated")).containsExactly("B");
  }

  @Test
  void aSaltedTableReadsOnlyItsRanges() {
    sql(
        "CREATE TABLE salted TBLPROPERTIES ('key'='id', 'salt'='4') AS SELECT id, id v FROM range(1000)");
    assertThat(client.admin().tablets("salted")).hasSize(4);
    Dataset<Row> query =
        spark.sql("SELECT sum(v) FROM salted WHERE id BETWEEN 10 AND 19 OR id = 500");
    assertThat(metric("rowsScanned", query)).isEqualTo(11);
    assertThat(rows(query)).containsExactly("645");
  }

  @Test
  void aFewKeysAreFetchedWithoutAFlush() {
    sql("CREATE TABLE fetched (k INT, v STRING) TBLPROPERTIES ('key'='k')");
    put("fetched", Map.of("k", 1, "v", "a"));
    put("fetched", Map.of("k", 2));
    String files = "tables/" + client.admin().describeTable("fetched").id();
    assertThat(sql("SELECT * FROM fetched WHERE k IN (1, 2, 3)")).containsExactly("1,a", "2,null");
    assertThat(filesUnder(files)).isEmpty();
    assertThat(sql("SELECT k FROM fetched")).hasSize(2);
    assertThat(filesUnder(files)).hasSize(1);
  }

  @Test
  void aJoinBroadcastsTheSmallTableAndReadsOnlyItsKeys() {
    sql(
        "CREATE TABLE sites TBLPROPERTIES ('key'='site') AS SELECT concat('site', id) site, id owner FROM range(5)");
    Dataset<Row> join =
        spark.sql("SELECT sum(v) FROM visits JOIN sites USING (site) WHERE owner = 0");
    assertThat(join.queryExecution().sparkPlan().toString()).contains("BroadcastHashJoin");
    assertThat(metric("rowsScanned", join)).isEqualTo(20_000 + 5);
    assertThat(rows(join)).containsExactly("199990000");
  }

  @Test
  void sparkKnowsThatTasksGiveTheirRowsInKeyOrder() {
    assertThat(plan("SELECT * FROM visits SORT BY site, page")).doesNotContain("Sort");
    assertThat(plan("SELECT * FROM visits SORT BY page")).contains("Sort");
  }

  @Test
  void aSelfJoinOverDifferentRangesReadsBoth() {
    assertThat(
            sql(
                "SELECT count(*), min(y.v - x.v) FROM visits x JOIN visits y USING (page) WHERE x.site = 'site0' AND y.site = 'site4'"))
        .containsExactly("20000,80000");
  }

  private static long scanned(String where) {
    return metric("rowsScanned", spark.sql("SELECT v FROM visits WHERE " + where));
  }
}
