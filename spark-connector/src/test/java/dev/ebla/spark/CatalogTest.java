package dev.ebla.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.Salt;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableSchema;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class CatalogTest extends SparkFixture {
  @Test
  void propertiesShapeATableAndShowCreateMakesTheSame() {
    sql(
        """
        CREATE TABLE shaped (site STRING, t DATE, a INT, b VARCHAR(3), m MAP<STRING, STRING>) TBLPROPERTIES (
          'key' = 'site,t', 'salt' = '2', 'salt.columns' = 'site', 'rule' = 'versions=2', 'codec' = 'lz4',
          'family.big.columns' = 'b', 'family.big.rule' = 'age=30d', 'family.big.group' = 'cold',
          'group.cold.layout' = 'rows', 'family.links.map' = 'm')
        """);
    TableSchema schema = client.admin().describeTable("shaped").schema();
    assertThat(schema.requireTyped().salt()).isEqualTo(new Salt(2, 1));
    assertThat(schema.family("big").rule()).isEqualTo(GcRule.parse("age=30d"));
    assertThat(schema.groups())
        .extracting(LocalityGroup::options)
        .containsExactlyInAnyOrder(
            StorageOptions.ROWS, StorageOptions.COLUMNS.with("codec", "lz4"));

    sql(
        sql("SHOW CREATE TABLE shaped")
            .get(0)
            .replace("shaped", "shaped_again")
            .replace(" COLLATE UTF8_BINARY", ""));
    assertThat(client.admin().describeTable("shaped_again").schema()).isEqualTo(schema);
    assertThat(sql("DESCRIBE shaped")).contains("b,varchar(3),null");
    assertThat(sql("SHOW TABLES LIKE 'shaped*'")).hasSize(2);
    assertRefused(
        "INSERT INTO shaped (site, t, b) VALUES ('a', DATE'2027-01-01', 'long')",
        "EXCEED_LIMIT_LENGTH");
  }

  @Test
  void altersColumnsAndPropertiesAndRenames() {
    sql("CREATE TABLE altered TBLPROPERTIES ('key'='k') AS SELECT 1 k, 'x' a, 2 b");
    Dataset<Row> stale =
        spark.read().format("ebla").option("cluster", cluster.address()).load("altered");
    sql("ALTER TABLE altered DROP COLUMN a");
    sql("ALTER TABLE altered ADD COLUMN a STRING AFTER k");
    sql("ALTER TABLE altered RENAME COLUMN b TO `c.d`");
    sql("ALTER TABLE altered ALTER COLUMN `c.d` FIRST");
    sql(
        "ALTER TABLE altered SET TBLPROPERTIES ('rule'='versions=2', 'layout'='rows', 'codec'='none')");
    sql("ALTER TABLE altered UNSET TBLPROPERTIES ('codec')");
    assertThatThrownBy(stale::collectAsList).hasMessageContaining("lost its column 'a'");
    assertRefused("ALTER TABLE altered SET TBLPROPERTIES ('key'='a')", "'key' cannot change");
    assertRefused("ALTER TABLE altered ALTER COLUMN `c.d` TYPE BIGINT", "REPLACE TABLE");
    sql("ALTER TABLE altered RENAME TO ebla.renamed");

    assertThat(sql("SELECT * FROM renamed WHERE `c.d` = 2")).containsExactly("2,1,null");
    assertThat(sql("SHOW TBLPROPERTIES renamed"))
        .contains("rule,versions=2", "layout,rows", "codec,zstd");
    sql("DROP TABLE renamed");
    assertThat(client.admin().tables()).doesNotContain("altered", "renamed");
  }

  @Test
  void aReplacementCanReadTheOldTableAndAFailedOneKeepsIt() {
    sql("CREATE OR REPLACE TABLE swapped TBLPROPERTIES ('key'='k') AS SELECT id k FROM range(2)");
    assertRefused(
        "REPLACE TABLE swapped TBLPROPERTIES ('key'='j') AS SELECT 1 j FROM swapped", "two rows");
    sql("REPLACE TABLE swapped TBLPROPERTIES ('key'='j') AS SELECT string(k + 5) j FROM swapped");
    assertThat(sql("SELECT j FROM swapped")).containsExactly("5", "6");
  }

  @Test
  void nestedAndFineGrainedTypesRoundTrip() {
    String values =
        "SELECT 1.5BD k, INTERVAL '1-2' YEAR TO MONTH p, INTERVAL '3' HOUR q, TIMESTAMP_NTZ'2027-01-04 10:00:00' t,"
            + " array(1, NULL) a, map('x', array(named_struct('y', 'é'))) m, named_struct('u', 1, 'w', 2.5D) s, parse_json('{\"j\":1}') v";
    sql("CREATE TABLE nested TBLPROPERTIES ('key'='k,p,q,t') AS " + values);
    sql("UPDATE nested SET s.u = 7");
    String shown = "SELECT k, p, q, t, string(a), string(m), s.w, string(v) FROM ";

    assertThat(sql(shown + "nested WHERE k = 1.5 AND q > INTERVAL '2' HOUR"))
        .isEqualTo(sql(shown + "(" + values + ")"));
    assertThat(sql("SELECT s.u FROM nested WHERE a IS NOT NULL")).containsExactly("7");
  }

  @Test
  void refusesTablesThatItCouldNotKeepAsDescribed() {
    Map.of(
            "(a INT)", "needs a key",
            "(a INT) TBLPROPERTIES ('key'='b')", "'b', which is not a column",
            "(a INT) TBLPROPERTIES ('key'='a', 'ttl'='1')", "unknown table property 'ttl'",
            "(a INT, b INT NOT NULL) TBLPROPERTIES ('key'='a')", "'b' cannot be NOT NULL",
            "(a ARRAY<INT>) TBLPROPERTIES ('key'='a')", "has no order",
            "(a STRING COLLATE UTF8_LCASE) TBLPROPERTIES ('key'='a')", "keys compare as bytes",
            "(a INT, b INT) TBLPROPERTIES ('key'='a,b', 'salt'='2', 'salt.columns'='b')",
                "first columns",
            "(a INT, b INT) TBLPROPERTIES ('key'='a', 'family.f.map'='b')", "must be a MAP")
        .forEach((definition, message) -> assertRefused("CREATE TABLE bad " + definition, message));
  }
}
