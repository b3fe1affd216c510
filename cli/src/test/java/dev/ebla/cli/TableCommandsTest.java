package dev.ebla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.server.embedded.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableCommandsTest {
  private static EmbeddedCluster cluster;
  private static Shell shell;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    cluster = EmbeddedCluster.start(folder.resolve("cluster"));
    shell = new Shell(folder, cluster.address());
  }

  @AfterAll
  static void stop() throws IOException {
    cluster.kill();
  }

  @Test
  void aTableIsAlteredAndRenamed() {
    ok(
        "create pages --family meta --family html:versions=1 --group big=html --storage big:codec=two-pass,block-size=1m");
    ok("set pages r html:=first --timestamp 1");
    ok("set pages r html:=second meta:lang=en --timestamp 2");

    ok(
        "alter pages --rule html:versions=5 --drop-family meta --add-family links:age=30d --storage default:in-memory=true,bloom=row-and-column");
    ok("alter pages --rename sites");

    assertThat(ok("get sites r --versions 9 --format csv").lines().skip(1))
        .containsExactly("r,html,\"\",2,second");
    assertThat(ok("describe sites --format csv"))
        .doesNotContain("meta")
        .contains(
            "family,html,versions=5,big",
            "family,links,age=30d,default",
            "codec=two-pass,block-size=1024k",
            "bloom=row-and-column,in-memory=true");
    assertThat(fails("alter sites")).contains("say what to change");
    assertThat(fails("alter sites --storage big:codec=gzip")).contains("'codec' is one of");
    assertThat(fails("alter sites --rule html")).contains("FAMILY:RULE");
  }

  @Test
  void aTypedTableGetsOtherColumns() {
    ok("create visits --key site=string --column hits=bigint --column note=string --salt 4");
    ok("set visits a hits=1 note=x");
    ok("alter visits --drop-column note --rename-column hits=views --add-column share=double");
    ok("set visits b views=2 share=0.5");
    ok("delete-rows visits --prefix b");

    assertThat(ok("tablets visits --format csv")).hasLineCount(5);
    assertThat(ok("describe visits --format csv"))
        .contains("column,views", "column,share", "4 buckets")
        .doesNotContain("note");
    assertThat(ok("scan visits --format csv")).hasLineCount(2);
  }

  @Test
  void mistakesAreUndone() {
    ok("create t --family f");
    Stream.of("a", "b", "c").forEach(row -> ok("set t " + row + " f:q=old --timestamp 1"));
    ok("snapshot create t monday");
    ok("set t a f:q=new --timestamp 1");
    ok("set t d f:q=late --timestamp 0");
    assertThat(fails("delete-rows t --prefix=")).contains("--all");
    ok("delete-rows t --start b --end c");

    assertThat(ok("changes t --from monday --format csv").lines().skip(1))
        .containsExactly("update,a,f,q,1,new", "delete,b,,,,", "insert,d,f,q,0,late");
    assertThat(ok("changes t --from monday --to monday --format csv")).hasLineCount(1);
    ok("snapshot clone monday copy");
    assertThat(fails("changes copy --from monday")).contains("is of table 't'");

    ok("snapshot restore monday");
    ok("drop t");
    ok("undrop t");
    assertThat(ok("scan t")).isEqualTo(ok("scan copy"));
    assertThat(ok("snapshot list --format csv"))
        .contains("monday,t,user", ",t,overwrite", ",t,restore", ",t,drop");

    ok("snapshot export monday backups");
    ok("snapshot delete monday");
    assertThat(fails("snapshot restore monday")).contains("no snapshot is named 'monday'");
    assertThat(shell.folder().resolve("backups/snapshots/monday.manifest")).exists();
    ok("snapshot import monday backups back");
    assertThat(ok("scan back")).isEqualTo(ok("scan copy"));
    assertThat(fails("undrop never")).contains("no dropped table named 'never'");
  }

  private static String ok(String command) {
    return shell.ok(command.split(" "));
  }

  private static String fails(String command) {
    return shell.fails(command.split(" "));
  }
}
