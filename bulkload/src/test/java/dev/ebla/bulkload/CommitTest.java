package dev.ebla.bulkload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.model.schema.ColumnType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CommitTest {
  @RegisterExtension final Fixture f = new Fixture();

  @BeforeEach
  void loadTwoDays() throws IOException {
    f.load(f.file("first.csv", "day,id,n\nmon,1,10\nmon,2,20\nmonday,1,30\n"))
        .key("day", "id")
        .run(f.client);
  }

  private void assertUnchanged() {
    assertThat(f.rows()).containsExactly("mon|1|10", "mon|2|20", "monday|1|30");
    assertThat(f.client.admin().loads(f.table)).noneMatch(load -> !load.committed());
  }

  @Test
  void aRepeatedIdDoesNothingEvenWhenItsFilesAreGone() throws IOException {
    assertThat(
            f.load(f.file("a.csv", "day,id,n\nmon,1,11\n")).loadId("one").run(f.client).committed())
        .isTrue();
    f.load(f.file("b.csv", "day,id,n\nmon,1,12\n")).run(f.client);
    assertThat(f.load(f.input("gone.csv")).loadId("one").run(f.client).committed()).isFalse();
    assertThat(f.rows()).startsWith("mon|1|12");
  }

  @Test
  void aFailedLoadLeavesNoRowsColumnsOrStagingAndKeepsItsId() throws IOException {
    String bad = "day,id,n,extra\ntue,1,1,a\ntue,2,many,b\n";
    f.refused(f.load(f.file("a.csv", bad)))
        .hasMessageContainingAll("no column 'extra'", "--add-columns");
    f.refused(f.load(f.file("a.csv", bad)).addColumns().loadId("x"))
        .hasMessageContainingAll(
            "a.csv, line 3: in column 'n', 'many' is not a whole number", "--rejects");
    assertUnchanged();
    f.load(f.file("a.csv", bad.replace("many", "2"))).addColumns().loadId("x").run(f.client);
    assertThat(f.rows()).contains("mon|1|10|null", "tue|2|2|b");
  }

  @Test
  void optionsThatContradictTheTableAreRefused() throws IOException {
    Input input = f.file("a.csv", "day,id,n\ntue,1,1\n");
    f.refused(f.load(input).key("id")).hasMessageContaining("is [day, id], not [id]");
    f.refused(f.load(input).type("n", ColumnType.STRING))
        .hasMessageContaining("--type cannot change");
    f.refused(f.load(input).type("m", ColumnType.STRING)).hasMessageContaining("--type names 'm'");
    f.refused(f.load(input).rejects(f.path("a.csv"))).hasMessageContaining("part of the input");
    f.refused(FileLoad.of("absent", input, Fixture.CONF)).hasMessageContaining("--key");
    assertUnchanged();
  }

  @Test
  void rejectsAreCollectedInOrderWithTheirText() throws IOException {
    LoadResult result =
        f.load(
                f.file("a.csv", "day,id,n\ntue,1,\"1,5\"\ntue,2,2\ntue,3\n,4,4\ntue,5,5\n")
                    .portionBytes(10))
            .rejects(f.path("rejects.jsonl"))
            .run(f.client);
    assertThat(result).isEqualTo(new LoadResult(true, false, 2, 3, 0));
    assertThat(f.rows()).endsWith("tue|2|2", "tue|5|5");
    List<String> lines = Files.readAllLines(f.folder.resolve("rejects.jsonl"));
    assertThat(lines).hasSize(3);
    assertThat(lines.get(0))
        .contains("a.csv\",\"line\":2,", "--number-format", "\"text\":\"tue,1,\\\"1,5\\\"\"}");
    assertThat(lines.get(1)).contains("\"line\":4,", "has 2 fields", "\"text\":\"tue,3\"");
    assertThat(lines.get(2)).contains("\"line\":5,", "key column 'day' has no value");
  }

  @Test
  void onePrefixIsOverwrittenAlone() throws IOException {
    f.refused(f.load(f.file("a.csv", "day,id\nmon,3\nmonday,3\n")).overwritePrefix("mon"))
        .hasMessageContaining("line 3: its key does not start with 'mon'");
    assertUnchanged();
    f.load(f.file("day=mon/a.csv", "id\n2\n3\n")).overwritePrefix("mon").run(f.client);
    assertThat(f.rows()).containsExactly("mon|2|null", "mon|3|null", "monday|1|30");
  }

  @Test
  void overwritingWithNothingNeedsItsOwnOption() throws IOException {
    for (String text : List.of("", "day,id,n\n", "day,id,n\ntue,x,1\n")) {
      f.refused(f.load(f.file("a.csv", text)).overwrite().rejects(f.path("r")))
          .hasMessageContaining("--allow-empty");
    }
    assertUnchanged();
    f.load(f.file("a.csv", "")).overwrite().allowEmpty().run(f.client);
    assertThat(f.rows()).isEmpty();
  }

  @Test
  void aBuildMadeWithNoClusterIsCommittedLater() throws IOException {
    Input input = f.file("a.csv", "day,id,n\ntue,1,1\nmon,1,\n");
    assertThat(f.load(input).key("day", "id").build(f.path("built"), null).written()).isEqualTo(2);
    assertUnchanged();
    f.refused(f.load(f.input("built")).overwritePrefix("tue"))
        .hasMessageContaining("outside the prefix");
    f.load(f.input("built")).loadId("b").run(f.client);
    assertThat(f.rows()).containsExactly("mon|1|null", "mon|2|20", "monday|1|30", "tue|1|1");
    assertThat(f.rows(f.loadAnew(f.input("built"), load -> load)))
        .containsExactly("mon|1|null", "tue|1|1");
  }

  @Test
  void aBuildThatIsDamagedOrOfAnotherSchemaIsRefused() throws IOException {
    Input input = f.file("a.csv", "day,id,n\ntue,1,1\n");
    f.load(input).key("day", "id").type("n", ColumnType.INT).build(f.path("other"), null);
    f.refused(f.load(f.input("other"))).hasMessageContaining("another schema");
    f.load(input).build(f.path("built"), f.schema(f.table));
    try (Stream<Path> files = Files.list(f.folder.resolve("built/sstables"))) {
      Path file = files.findFirst().orElseThrow();
      byte[] bytes = Files.readAllBytes(file);
      bytes[2] ^= 1;
      Files.write(file, bytes);
    }
    f.refused(f.load(f.input("built"))).hasMessageContaining("is damaged");
    assertUnchanged();
  }
}
