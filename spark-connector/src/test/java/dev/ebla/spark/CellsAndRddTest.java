package dev.ebla.spark;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.batch.LoadOptions;
import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.RowChange;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.TableSchema;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Tables of raw cells in SQL and as RDDs, and lookup joins. */
class CellsAndRddTest extends SparkFixture {
  private static JavaSparkContext context;
  private static EblaRdds ebla;

  @BeforeAll
  static void connect() {
    context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    ebla = EblaRdds.of(context, cluster.address());
  }

  private static void create(String table) {
    TableSchema schema =
        TableSchema.builder().family("f", new GcRule.MaxVersions(3)).family("g").build();
    client.admin().createTable(table, schema, List.of(Bytes.utf8("m")));
  }

  private static RowMutation set(String row, String value) {
    return RowMutation.builder(row).set("f", "q", value).build();
  }

  private static String text(Row row) {
    return row.key() + "=" + row.cells().stream().map(Cell::value).toList();
  }

  @Test
  void cellsAreReadAndWrittenWithTheirVersions() {
    create("pages");
    sql(
        "INSERT INTO pages SELECT binary('m'), 'f', binary('a1'), id, binary(string(id)) FROM range(1, 5)");
    client.admin().createSnapshot("pages", "crawled");
    sql(
        "INSERT INTO pages (row, family, qualifier, value) VALUES (X'FF', 'g', binary('xa1y'), X'')");
    assertRefused("INSERT INTO pages VALUES (X'00', 'h', X'', 1, X'')", "unknown family 'h'");

    assertThat(sql("SELECT timestamp, string(value) FROM pages WHERE row = binary('m')"))
        .containsExactly("2,2", "3,3", "4,4");
    assertThat(
            sql(
                "SELECT DISTINCT string(qualifier) FROM pages WHERE string(qualifier) RLIKE '^a[0-9]$'"))
        .containsExactly("a1");
    assertThat(sql("SELECT family, count(*) FROM pages WHERE timestamp > 3 GROUP BY family"))
        .containsExactly("f,1", "g,1");
    assertThat(metric("rowsScanned", spark.sql("SELECT * FROM pages WHERE family = 'g'")))
        .isEqualTo(1);

    sql("DELETE FROM pages WHERE row < X'FF'");
    assertThat(
            sql(
                "SELECT _change_type, row, count(*) FROM pages.changes WITH ('from'='crawled') GROUP BY ALL"))
        .containsExactly("delete,x6d,3", "insert,xff,1");
  }

  @Test
  void rowsThatWereNeverFlushedAreRead() {
    create("unflushed");
    client.table("unflushed").mutateAll(List.of(set("a", "1"), set("m", "2"), set("z", "3")));

    assertThat(ebla.rows("unflushed", RowSet.ALL, Selection.NEWEST).collect())
        .extracting(CellsAndRddTest::text)
        .containsExactly("a=[1]", "m=[2]", "z=[3]");
    assertThat(
            ebla.rows("unflushed", RowSet.of(RowRange.row(Bytes.utf8("m"))), Selection.NEWEST)
                .count())
        .isEqualTo(1);
    assertThat(ebla.rows("unflushed", RowSet.NONE, Selection.NEWEST).count()).isZero();
  }

  @Test
  void mutationsLoadInOrderAndOnceThoughATaskIsRetried() {
    create("loaded");
    client.table("loaded").mutateAll(List.of(set("gone", "0"), set("z", "0")));
    client.admin().createSnapshot("loaded", "before_load");
    List<RowMutation> mutations =
        List.of(
            set("é", "1"),
            set("a", "1"),
            RowMutation.builder("a").deleteRow().build(),
            set("a", "2"));
    JavaRDD<RowMutation> flaky =
        context
            .parallelize(mutations, 2)
            .map(mutation -> {
              if (mutation.equals(set("a", "2")) && TaskContext.get().attemptNumber() == 0) {
                throw new IllegalStateException("the first attempt dies halfway");
              }
              return mutation;
            });
    LoadOptions options =
        LoadOptions.upsert()
            .overwriting(RowSet.of(RowRange.prefix(Bytes.utf8("g"))))
            .withLoadId("one");

    assertThat(ebla.load("loaded", flaky, options)).isTrue();
    assertThat(ebla.load("loaded", flaky, options)).isFalse();
    assertThat(
            ebla.rows("loaded", RowSet.ALL, Selection.ALL_VERSIONS)
                .map(CellsAndRddTest::text)
                .collect())
        .containsExactly("a=[2]", "z=[0]", "\\xC3\\xA9=[1]");
    assertThat(ebla.rowsOfSnapshot("before_load", RowSet.ALL, Selection.NEWEST).count())
        .isEqualTo(2);
    client.admin().createSnapshot("loaded", "after_load");
    assertThat(ebla.changes("before_load", "after_load", RowSet.ALL, Selection.NEWEST).collect())
        .extracting(RowChange::key)
        .containsExactly(Bytes.utf8("a"), Bytes.utf8("gone"), Bytes.utf8("é"));
  }

  @Test
  void aLookupJoinKeepsOrLeavesOutWhatIsMissing() {
    sql(
        "CREATE TABLE users TBLPROPERTIES ('key'='name,n', 'salt'='2') AS SELECT 'a' name, 1L n, array(5) scores, DATE'2027-01-04' born");
    Dataset<org.apache.spark.sql.Row> keys =
        spark.sql("SELECT col1 who, 1 one FROM VALUES ('a'), ('missing'), (NULL)");
    LookupJoin users = LookupJoin.of(spark, cluster.address(), "users");

    assertThat(
            rows(users.inner(keys, col("who"), col("one")).selectExpr("who", "scores[0]", "born")))
        .containsExactly("a,5,2027-01-04");
    assertThat(rows(users.select("born").left(keys, col("who"), col("one"))))
        .containsExactly("a,1,2027-01-04", "missing,1,null", "null,1,null");
    assertThatThrownBy(() -> users.left(keys, col("who")))
        .hasMessageContaining("the key of 'users' is");

    create("looked_up");
    client.table("looked_up").mutate(set("1500", "x"));
    JavaRDD<Integer> numbers = context.parallelize(IntStream.range(0, 2500).boxed().toList(), 1);
    assertThat(
            ebla.lookup("looked_up", numbers, n -> Bytes.utf8("" + n), Selection.NEWEST)
                .filter(pair -> pair._2().isPresent())
                .keys()
                .collect())
        .containsExactly(1500);
  }
}
