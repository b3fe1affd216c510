package dev.ebla.spark;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/** Overwrites of ranges, {@code DELETE}, {@code UPDATE} and {@code MERGE INTO}. */
class RowCommandTest extends SparkFixture {
  private static void create(String table, String properties) {
    sql(
        "CREATE TABLE %s TBLPROPERTIES ('key'='a,b' %s) AS SELECT int(id div 3) a, int(id %% 3) b, int(id) v, 'old' s FROM range(6)"
            .formatted(table, properties));
  }

  @Test
  void anOverwriteRemovesAPrefixOrARangeAndNothingElse() throws Exception {
    create("ranged", ", 'salt'='2'");
    sql("INSERT INTO ranged REPLACE WHERE a = 0 SELECT 0, 7, 70, 'new'");
    spark
        .sql("SELECT 1 a, 2 b, 50 v, 'new' s")
        .writeTo("ranged")
        .overwrite(expr("a = 1 AND b >= 1"));
    assertRefused(
        "INSERT INTO ranged REPLACE WHERE b = 0 SELECT 0, 0, 0, ''", "ranges of the key [a, b]");
    assertRefused(
        "INSERT INTO ranged REPLACE WHERE a = 0 AND v = 1 SELECT 0, 0, 0, ''", "ranges of the key");

    assertThat(sql("SELECT * FROM ranged"))
        .containsExactly("0,7,70,new", "1,0,3,old", "1,2,50,new");
  }

  @Test
  void deletesByRangeByKeyAndByValue() {
    create("deleted", ", 'family.f.columns'='s', 'family.f.group'='g'");
    sql("DELETE FROM deleted WHERE a = 1 AND b > 0");
    sql("DELETE FROM deleted WHERE a = 0 AND b = 0");
    sql("DELETE FROM deleted WHERE v IN (SELECT id FROM range(2, 3))");
    assertThat(sql("SELECT * FROM deleted")).containsExactly("0,1,1,old", "1,0,3,old");

    sql("TRUNCATE TABLE deleted");
    assertThat(client.table("deleted").count()).isZero();
  }

  @Test
  void anUpdateCanEraseValuesAndSwapKeysButNotJoinThem() {
    create("updated", "");
    sql("UPDATE updated SET v = v + 10, s = NULL WHERE b = 1");
    sql("UPDATE updated SET b = 2 - b WHERE a = 1");
    assertRefused(
        "UPDATE updated SET b = 0 WHERE a = 0", "two rows in one write have the key [0, 0]");
    assertRefused("UPDATE updated SET v = if(v = 5, raise_error('five'), 0)", "five");

    assertThat(sql("SELECT * FROM updated"))
        .containsExactly(
            "0,0,0,old", "0,1,11,null", "0,2,2,old", "1,0,5,old", "1,1,14,null", "1,2,3,old");
  }

  @Test
  void aMergeUpdatesDeletesAndInsertsAtOnce() {
    create("merged", "");
    String merge =
        "MERGE INTO merged t USING (FROM VALUES (0, 0, 9), (0, 1, -1), (5, 5, 5) w(a, b, v)) u ON t.a = u.a AND t.b = u.b ";
    sql(
        merge
            + "WHEN MATCHED AND u.v < 0 THEN DELETE WHEN MATCHED THEN UPDATE SET v = u.v"
            + " WHEN NOT MATCHED THEN INSERT (a, b, v) VALUES (u.a, u.b, u.v) WHEN NOT MATCHED BY SOURCE AND t.a = 1 THEN DELETE");
    assertThat(sql("SELECT * FROM merged")).containsExactly("0,0,9,old", "0,2,2,old", "5,5,5,null");

    sql(merge + "WHEN NOT MATCHED THEN INSERT (a, b, s) VALUES (a, b, 'back')");
    assertThat(sql("SELECT * FROM merged WHERE a = 0"))
        .containsExactly("0,0,9,old", "0,1,null,back", "0,2,2,old");
  }

  @Test
  void aLoadIdAppliesACommandOnce() {
    create("repeated", "");
    for (int i = 0; i < 2; i++) {
      sql("UPDATE repeated WITH ('load-id'='u') SET v = v + 100 WHERE a = 0");
      sql(
          "MERGE INTO repeated t WITH ('load-id'='m') USING (SELECT 0 id) ON a = id WHEN MATCHED THEN UPDATE SET v = v + 10");
      sql("DELETE FROM repeated WITH ('load-id'='d') WHERE a = 1");
      put("repeated", Map.of("a", 1, "b", i));
    }
    assertThat(sql("SELECT a, v FROM repeated"))
        .containsExactly("0,110", "0,111", "0,112", "1,null", "1,null");
  }

  @Test
  void aConcurrentWriteLosesOnlyTheCellsThatTheCommandChanges() {
    create("raced", "");
    UDF1<Integer, Integer> writesMeanwhile =
        v -> {
          put("raced", Map.of("a", 0, "b", 1, "v", 500, "s", "live"));
          put("raced", Map.of("a", 0, "b", 9, "v", 1));
          return v + 1;
        };
    spark.udf().register("writes_meanwhile", writesMeanwhile, DataTypes.IntegerType);
    sql("UPDATE raced SET v = writes_meanwhile(v) WHERE v = 1");

    assertThat(sql("SELECT * FROM raced WHERE a = 0 AND b IN (1, 9)"))
        .containsExactly("0,1,2,live", "0,9,1,null");
  }

  @Test
  void aFamilyIsAMapThatAWriteReplacesWhole() {
    sql(
        "CREATE TABLE mapped (k STRING, n INT, m MAP<STRING, INT>) TBLPROPERTIES ('key'='k', 'family.links.map'='m')");
    sql("INSERT INTO mapped VALUES ('a', 1, map('x', 1, 'y', 2)), ('b', 2, map('z', 3))");
    sql("INSERT INTO mapped (k, n) VALUES ('a', 5)");
    sql("UPDATE mapped SET m = map('w', 4) WHERE n = 2");
    assertRefused(
        "INSERT INTO mapped VALUES ('c', 1, NULL), ('c', 2, NULL)", "two rows in one write");

    assertThat(sql("SELECT n, string(m) FROM mapped WHERE k = 'a'"))
        .containsExactly("5,{x -> 1, y -> 2}")
        .isEqualTo(sql("SELECT n, string(m) FROM mapped WHERE k >= 'a' AND k < 'b'"))
        .isEqualTo(sql("SELECT n, string(m) FROM mapped WHERE k >= 'a' AND k <= 'a'"));
    assertThat(sql("SELECT string(qualifier) FROM mapped.cells WHERE family = 'links'"))
        .containsExactly("w", "x", "y");
  }
}
