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
  void filtersChooseRowsAndCells() {
    ok("create filters --family f --family g --split b");
    ok("set filters a f:a1=x f:xa1y=y g:lang=en --timestamp 10");
    ok("set filters b f:a1=old g:lang=en --timestamp 10");
    ok("set filters b f:a1=new g:lang=de --timestamp 1970-01-02");

    assertThat(values("scan filters --family g")).isEqualTo("en de");
    assertThat(values("get filters a --family g --column f:a1 --column g:lang")).isEqualTo("x en");
    assertThat(values("get filters a --qualifier-regex a[0-9]")).isEqualTo("x");
    assertThat(values("get filters a --qualifier-start b --qualifier-end x")).isEqualTo("en");
    assertThat(values("get filters b --as-of 10")).isEqualTo("old en");
    assertThat(values("get filters b --until 10")).isEmpty();
    assertThat(values("scan filters --since 1970-01-02T00:00:00Z --versions 2"))
        .isEqualTo("new de");
    assertThat(values("scan filters --value-regex o.*")).isEmpty();
    assertThat(values("scan filters --value-regex o.* --versions 2")).isEqualTo("old");
    assertThat(values("scan filters --where g:lang=en --column f:a1 --versions 2")).isEqualTo("x");
    assertThat(values("scan filters --where g:lang=en --where f:a1=old --as-of 10"))
        .isEqualTo("old en");
    assertThat(values("scan filters --cells 1 --reversed")).isEqualTo("new x");
    assertThat(rows("scan filters --reversed --limit 1")).containsExactly("b");
    assertThat(rows("scan filters --key-regex [^a]")).containsExactly("b");
    assertThat(ok("count filters --where g:lang=de")).isEqualTo("1\n");
    assertThat(ok("count filters --end b")).isEqualTo("1\n");
    assertThat(fails("scan filters --value-regex a( --format csv")).contains("bad regex 'a('");
    assertThat(fails("get filters a --family h")).contains("unknown family 'h'");
    assertThat(fails("get filters a --as-of yesterday")).contains("2025-01-31T12:00:00Z");

    ok("delete filters b f:a1 --since 11 --until 1971-01-01");
    assertThat(values("get filters b --family f --versions 9")).isEqualTo("old");
  }

  @Test
  void countsAppendsAndWritesOnACondition() {
    ok("create atomic --family f");
    assertThat(ok("increment atomic r f:n")).isEqualTo("1\n");
    assertThat(ok("increment atomic r f:n -43")).isEqualTo("-42\n");
    ok("set atomic r f:s=a --if-absent f:s");
    assertThat(ok("append atomic r f:s=b")).isEqualTo("ab\n");

    assertThat(fails("increment atomic r f:s")).contains("'f:s' is not a counter");
    assertThat(fails("set atomic r f:s=c --if-absent f:s")).contains("nothing was changed");
    assertThat(fails("delete atomic r --if f:s=a")).contains("nothing was changed");
    assertThat(values("get atomic r --column f:s")).isEqualTo("ab");

    ok("delete atomic r --if f:s=ab");
    assertThat(ok("get atomic r")).isEmpty();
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

  private static String values(String command) {
    return String.join(
        " ",
        ok(command + " --format csv").lines().skip(1).map(line -> line.split(",")[4]).toList());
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
