package dev.ebla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.client.EblaClient;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.server.embedded.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RowCommandsTest {
  private static final String HEADER = "row,family,qualifier,timestamp,value\n";

  private static EmbeddedCluster cluster;
  private static EblaClient client;
  private static Shell shell;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    cluster = EmbeddedCluster.start(folder.resolve("cluster"));
    client = EblaClient.connect(cluster.address());
    shell = new Shell(folder, cluster.address());
  }

  @AfterAll
  static void stop() throws IOException {
    client.close();
    cluster.close();
  }

  @Test
  void getsTheVersionsThatTheRuleKeeps() {
    ok("create versions --family f:versions=2");
    for (int time = 1; time <= 3; time++) {
      ok("set versions r f:q=v" + time + " --timestamp " + time);
    }

    assertThat(ok("get versions r --format csv")).isEqualTo(HEADER + "r,f,q,3,v3\n");
    assertThat(ok("get versions r --versions 9 --format csv"))
        .isEqualTo(HEADER + "r,f,q,3,v3\nr,f,q,2,v2\n");
    assertThat(ok("get versions r --format json"))
        .isEqualTo(
            """
            {"row":"r","family":"f","qualifier":"q","timestamp":3,"value":"v3"}
            """);
    assertThat(ok("get versions absent")).isEmpty();
    assertThat(ok("get versions absent --format csv")).isEmpty();
  }

  @Test
  void scansRangesAcrossTablets() {
    ok("create ranges --family f --split c --split b --split c");
    for (String row : List.of("a", "b", "b1", "b2", "c", "d")) {
      ok("set ranges " + row + " f:x=1 f:y=2");
    }
    ok("flush ranges");
    ok("split ranges b2");

    assertThat(rows("scan ranges")).containsExactly("a", "b", "b1", "b2", "c", "d");
    assertThat(rows("scan ranges --prefix b")).containsExactly("b", "b1", "b2");
    assertThat(rows("scan ranges --start b1 --end d")).containsExactly("b1", "b2", "c");
    assertThat(rows("scan ranges --prefix b --start b1 --limit 1")).containsExactly("b1");
    assertThat(rows("scan ranges --limit 3")).containsExactly("a", "b", "b1");
    assertThat(rows("scan ranges --limit 0")).isEmpty();
    assertThat(rows("scan ranges --start d --end a")).isEmpty();
    assertThat(rows("tablets ranges")).containsExactly("", "b", "b2", "c");
    assertThat(ok("count ranges")).isEqualTo("6\n");
    assertThat(ok("count ranges --format json")).isEqualTo("{\"rows\":6}\n");
  }

  @Test
  void deletesAVersionAColumnAFamilyAndARow() {
    ok("create deletes --family f --family g");
    ok("set deletes r f:a=old f:b=1 f:=2 g:c=3 --timestamp 1");
    ok("set deletes r f:a=new --timestamp 2");

    ok("delete deletes r f:a --timestamp 2");
    ok("delete deletes r f:b");
    ok("delete deletes r f:");
    assertThat(ok("get deletes r --format csv")).isEqualTo(HEADER + "r,f,a,1,old\nr,g,c,1,3\n");
    assertThat(fails("delete deletes r --timestamp 1")).contains("name the column");
    ok("delete deletes r f");
    assertThat(ok("get deletes r --format csv")).isEqualTo(HEADER + "r,g,c,1,3\n");
    ok("delete deletes r");
    assertThat(ok("count deletes")).isEqualTo("0\n");
  }

  @Test
  void bytesAndTextComeBackAsTheyWereTyped() {
    ok("create bytes --family f");
    ok("set bytes \\x00\\xFF f:a\\x3Db=\\x1B[2J --timestamp 1");
    ok("set bytes @Zürich f:url:x=a=b:東京 --timestamp 1");
    ok("set bytes --timestamp 1 -- -dash f:q=");

    Row row = client.table("bytes").get(Bytes.wrap(new byte[] {0, -1}), Selection.NEWEST).get();
    assertThat(row.value("f", Bytes.utf8("a=b"))).contains(Bytes.utf8("\u001B[2J"));
    assertThat(ok("scan bytes --format csv"))
        .isEqualTo(
            HEADER
                + """
                \\x00\\xFF,f,a=b,1,\\x1B[2J
                -dash,f,q,1,""
                @Zürich,f,url:x,1,a=b:東京
                """);
  }

  @Test
  void typedKeysAndValuesGoByTheirTypes() {
    TableSchema schema =
        TableSchema.builder()
            .key("site", ColumnType.STRING)
            .key("day", ColumnType.DATE)
            .column("hits", ColumnType.LONG)
            .column("note", ColumnType.STRING)
            .build();
    client.admin().createTable("typed", schema, List.of());
    ok("set typed a.com,2025-01-31 hits=-7 d:note=é --timestamp 5");
    ok("set typed b.com,2025-01-31 hits=1");
    ok("delete typed b.com,2025-01-31 hits");
    ok("split typed b.com");

    Bytes key = schema.requireTyped().encodeKey(List.of("a.com", LocalDate.of(2025, 1, 31)));
    Row row = client.table("typed").get(key, Selection.NEWEST).get();
    assertThat(schema.requireTyped().values(row))
        .containsAllEntriesOf(Map.of("hits", -7L, "note", "é"));
    assertThat(ok("scan typed --format json"))
        .isEqualTo(
            """
            {"row":"a.com,2025-01-31","family":"d","qualifier":"hits","timestamp":5,"value":-7}
            {"row":"a.com,2025-01-31","family":"d","qualifier":"note","timestamp":5,"value":"é"}
            {"row":"b.com,2025-01-31","family":null,"qualifier":null,"timestamp":null,"value":null}
            """);
    assertThat(rows("tablets typed")).containsExactly("", "b.com");
    assertThat(ok("describe typed --format csv"))
        .contains("key,day,date", "column,hits,long,d:hits", "family,d,versions=1,default");
    assertThat(fails("get typed a.com")).contains("write site,day");
    assertThat(fails("set typed a.com,2025-01-31 hits=many")).contains("a whole number");
    assertThat(fails("set typed a.com,2025-01-31 hit=1")).contains("[hits, note]");
  }

  @Test
  void aRefusedWriteChangesNothing() {
    ok("create refusals --family f");

    assertThat(fails("set refusals r f:q=1 g:q=2")).contains("unknown family 'g'");
    assertThat(fails("set refusals r f:q=1 f:r")).contains("has no value");
    assertThat(fails("set refusals r f:q=1 f=2")).contains("FAMILY:QUALIFIER");
    assertThat(shell.fails("set", "refusals", "", "f:q=1")).contains("must not be empty");
    assertThat(fails("set refusals " + "k".repeat(70_000) + " f:q=1")).contains("limit");
    assertThat(fails("delete refusals r g")).contains("unknown family 'g'");
    assertThat(fails("create refusals --family f")).contains("refusals", "exists");
    assertThat(ok("count refusals")).isEqualTo("0\n");
  }

  @Test
  void aDroppedTableIsGoneForEveryCommand() {
    ok("create dropped --family f");
    assertThat(rows("tables")).contains("dropped");
    ok("drop dropped");

    assertThat(rows("tables")).doesNotContain("dropped");
    for (String command : List.of("scan", "count", "describe", "drop", "flush", "tablets")) {
      assertThat(fails(command + " dropped")).contains("dropped");
    }
  }

  /** The distinct values of the first column. */
  private static List<String> rows(String command) {
    return ok(command + " --format csv")
        .lines()
        .skip(1)
        .map(line -> line.split(",")[0])
        .distinct()
        .toList();
  }

  private static String ok(String command) {
    return shell.ok(command.split(" "));
  }

  private static String fails(String command) {
    return shell.fails(command.split(" "));
  }
}
