package dev.ebla.bulkload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonLoadTest {
  @RegisterExtension final Fixture f = new Fixture();

  private Input lines(String name, String... lines) throws IOException {
    return f.file(name, String.join("\n", lines).replace('\'', '"'));
  }

  @Test
  void typesAndNestingAreInferred() throws IOException {
    f.load(
            lines(
                    "in.jsonl",
                    "{'id':1,'code':'123','x':1,'at':'2025-01-31T12:00:00+01:00','tags':[],'o':{'a':1}}",
                    "",
                    "{'id':2,'code':'é\\n','x':NaN,'tags':['a',null],'o':{'b':[{'c':true}],'a':2.5},'late':null}")
                .portionBytes(1))
        .key("id")
        .run(f.client);
    assertThat(f.types(f.table))
        .isEqualTo(
            "id LONG, code STRING, x DOUBLE, at TIMESTAMP, tags ARRAY<STRING>, o STRUCT<a:DOUBLE,b:ARRAY<STRUCT<c:BOOLEAN>>>, late STRING");
    assertThat(f.rows())
        .containsExactly(
            "1|123|1.0|2025-01-31T11:00:00Z|[]|{a=1.0, b=null}|null",
            "2|é\n|NaN|null|[a, null]|{a=2.5, b=[{c=true}]}|null");
  }

  @Test
  void aNullErasesAndAnOmittedKeyKeepsLineByLine() throws IOException {
    f.load(f.file("a.csv", "id,a,b\n1,x,y\n2,x,y\n3,x,y\n")).key("id").run(f.client);
    f.load(
            lines(
                "b.jsonl",
                "{'id':2,'b':null}",
                "{'id':1,'a':'new'}",
                "{'id':4}",
                "{'id':3,'a':null,'b':''}"))
        .run(f.client);
    assertThat(f.rows()).containsExactly("1|new|y", "2|x|null", "3|null|", "4|null|null");
    f.file("c.csv", "id,a\n2,c\n");
    f.file("d.csv", "id,b\n1,d\n");
    f.load(f.input("c.csv", "d.csv")).run(f.client);
    assertThat(f.rows()).startsWith("1|new|d", "2|c|null");
  }

  @Test
  void aMapColumnReplacesItsFamilyInASaltedTable() throws IOException {
    TableSchema schema =
        TableSchema.builder()
            .key("id", ColumnType.LONG)
            .salt(4)
            .family("m")
            .map("links", ColumnType.STRING, ColumnType.INT, "m")
            .build();
    f.client.admin().createTable(f.table, schema, List.of());
    f.load(lines("a.jsonl", "{'id':1,'links':{'a':1,'b':2}}", "{'id':2,'links':{'z':9}}"))
        .run(f.client);
    f.load(lines("b.jsonl", "{'id':1,'links':{'c':3}}", "{'id':2}")).run(f.client);
    assertThat(f.rows()).containsExactlyInAnyOrder("1|{c=3}", "2|{z=9}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          [{'id':1}] => line 1: it is a JSON array
          {'id':1}~{'id':2 => line 2: it is not JSON
          {'id':1}{'id':2} => line 1: there is more after the object
          {'id':1}~7 => line 2: it is not a JSON object
          {'id':1,'v':1,'V':2} => names 'V' twice
          {'id':1,'v':1}~{'id':2,'v':'1'} => pass --type v=STRING
          {'id':1}~{'v':1} => line 2: key column 'id' has no value
          """)
  void badLinesAreNamed(String text, String message) throws IOException {
    f.refused(f.load(lines("in.json", text.split("~"))).key("id")).hasMessageContaining(message);
  }
}
