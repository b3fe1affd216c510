package dev.ebla.bulkload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.bulkload.input.InputOptions;
import dev.ebla.bulkload.input.Packing;
import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.TableSchema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvLoadTest {
  private static final String CLEAN =
      "id,name,day,price\n1,\"Zoë, B\",2024-01-31,1234.5\n2,Bo,2024-02-03,0.25\n";
  private static final List<String> ROWS =
      List.of("1|Zoë, B|2024-01-31|1234.5", "2|Bo|2024-02-03|0.25");

  @RegisterExtension final Fixture f = new Fixture();

  @Test
  void filesAsPeopleSaveThemGiveTheSameRows() throws IOException {
    List<Input> variants =
        List.of(
            f.file("clean.csv", CLEAN),
            f.file("marked.CSV", "\uFEFF" + CLEAN.replace("\n", "\r\n")),
            f.file("utf16.txt", ("\uFEFF" + CLEAN).getBytes(UTF_16LE)),
            f.file("a (copy) [2].csv", "\n" + CLEAN.replace("\n2", "\n,,,\n  \n\n2").strip()),
            f.file("semicolons.csv", CLEAN.replaceAll(",(?! )", ";")),
            f.file("hint.csv", "sep=|\r\n" + CLEAN.replaceAll(",(?! )", "|")),
            f.file("tabs.tsv", CLEAN.replaceAll(",(?! )", "\t").replace('\n', '\r')),
            f.file("padded.csv", CLEAN.replaceAll(",(?! )", ", ")),
            f.file("trailing.csv", CLEAN.replace("\n", ",\n").replace("-", "/")),
            f.file("latin.csv", CLEAN.getBytes(ISO_8859_1)).encoding(ISO_8859_1),
            f.file("title.csv", "The \"Report\n\n" + CLEAN).skipLines(1),
            f.file("bare.csv", CLEAN.substring(CLEAN.indexOf('\n') + 1))
                .columns(List.of("id", "name", "day", "price")),
            f.file(
                    "german.csv",
                    "id;name;day;price\n1;Zoë, B;31.01.2024;1.234,5\n2;Bo;3.2.2024;0,25\n")
                .numberFormat("1.234,5")
                .dateFormat("d.M.yyyy"),
            f.file("a.csv.gz", packed(Packing.GZIP)),
            f.file("a.csv.zst", packed(Packing.ZSTD)));
    for (Input variant : variants) {
      String table = f.loadAnew(variant, load -> load.key("ID"));
      assertThat(f.types(table))
          .as("%s", variant.paths())
          .isEqualTo("id LONG, name STRING, day DATE, price DOUBLE");
      assertThat(f.rows(table)).as("%s", variant.paths()).isEqualTo(ROWS);
    }
  }

  /** In two members, as {@code cat a.gz b.gz} leaves it. */
  private static byte[] packed(Packing packing) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String part : List.of(CLEAN.substring(0, 20), CLEAN.substring(20))) {
      try (OutputStream out = packing.pack(bytes)) {
        out.write(part.getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          Sales 2024~~id,v~1,2 => pass --skip-lines 2
          Sales,,~id,v,w~1,2,3 => pass --skip-lines 1
          id;v~1;12,5~2;3 => pass --number-format 1234,5 to read them, or --type v=STRING
          id;v~1;1.234,5 => pass --number-format 1.234,5
          id,v~1,0.5~2,"1,234.5" => pass --number-format 1,234.5
          id,v~1,01/02/2024 => --date-format d/M/yyyy or --date-format M/d/yyyy
          id,v~1,31 Jan 2024 => --date-format 'd MMM yyyy'
          id;v,w~1;2,3 => say which with --delimiter
          id,v,V~1,2,3 => two columns are named 'V'
          key,v~1,2 => it has no column 'id', which is in the key; it has [key, v]
          id,v~1,a~2,b,c~3,d => in.csv, line 3: it has 3 fields, but there are 2 columns
          id,v~1,a~,b => in.csv, line 3: key column 'id' has no value
          id,v~1,"a~b"~2,"x"y => in.csv, line 4: text follows a closing quote
          id,v~1,a~1,b => two records have the key [1]
          """)
  void whatIsUnclearOrWrongIsRefusedWithItsCause(String lines, String message) throws IOException {
    f.refused(f.load(f.file("in.csv", lines.replace('~', '\n'))).key("id"))
        .hasMessageContaining(message);
    assertThat(f.client.admin().findTable(f.table)).isEmpty();
  }

  @Test
  void bytesOfAnotherEncodingAndCutArchivesAreRefused() throws IOException {
    f.refused(f.load(f.file("latin.csv", CLEAN.getBytes(ISO_8859_1))).key("id"))
        .hasMessageContainingAll("line 2", "column 'name'", "--encoding");
    for (String name : List.of("cut.csv.gz", "cut.csv.zst")) {
      byte[] whole = packed(Packing.of(name));
      f.refused(f.load(f.file(name, Arrays.copyOf(whole, whole.length - 12))).key("id"))
          .hasMessageContaining(name + " cannot be read");
    }
  }

  @Test
  void typesAreInferredOverTheWholeInput() throws IOException {
    String numbers =
        IntStream.range(0, 5000).mapToObj(i -> i + ",1" + i + "," + i + "\n").collect(joining());
    f.load(f.file("in.csv", "id,zip,size\n" + numbers + "5000,08123,0.5\n").portionBytes(10_000))
        .key("id")
        .run(f.client);
    assertThat(f.types(f.table)).isEqualTo("id LONG, zip STRING, size DOUBLE");
    assertThat(f.rows()).hasSize(5001).endsWith("4999|14999|4999.0", "5000|08123|0.5");
  }

  @Test
  void emptyNullAndOmittedDiffer() throws IOException {
    f.load(f.file("a.csv", "id,s,n,kept\n1,x,1,k\n2,y,2,k\n3, z ,3,k\n")).key("id").run(f.client);
    f.load(f.file("b.csv", "N,id,s\n,1,\"\"\nNA,2,\n").nulls(List.of("NA"))).run(f.client);
    assertThat(f.rows()).containsExactly("1||null|k", "2|null|null|k", "3| z |3|k");
  }

  @Test
  void quotedLineBreaksSurviveEveryCutAndAnOpenQuoteIsNamed() throws IOException {
    String good =
        "id,v\r\n1,\"a,b\"\r\n2,\"x\"\"y\"\r\n3,\"first\n4,\"\"second\"\"\n\"\r\n5,6\" nail\r\n";
    for (int bytes = 1; bytes < good.length(); bytes += 3) {
      String table =
          f.loadAnew(f.file("good.csv", good).portionBytes(bytes), load -> load.key("id"));
      assertThat(f.rows(table))
          .containsExactly("1|a,b", "2|x\"y", "3|first\n4,\"second\"\n", "5|6\" nail");
    }
    f.load(f.file("one.csv", "id,v\n0,old\n")).key("id").run(f.client);
    f.refused(
            f.load(f.file("bad.csv", good + "6,\"open\n7,x\n").portionBytes(8))
                .rejects(f.path("rejects")))
        .hasMessageContaining("bad.csv, line 8: a quote is not closed");
    assertThat(f.rows()).containsExactly("0|old");
  }

  @Test
  void rowsAreNumberedAcrossFilesInTheOrderOfTheirNames() throws IOException {
    f.file("in/part-10.csv", "v\nd\n");
    f.file("in/part-2.csv", "v\na\nb\nc\n");
    f.load(f.input("in").portionBytes(2)).rowNumber("n").run(f.client);
    assertThat(f.rows()).containsExactly("1|a", "2|b", "3|c", "4|d");
  }

  @Test
  void foldersBecomeColumnsAndHiddenFilesAreSkipped() throws IOException {
    f.file("in/day=2025-01-31/site=a%2Fb+c/part-0.csv", "id\n1\n");
    f.file("in/day=2025-02-01/site=__HIVE_DEFAULT_PARTITION__/part-0.csv", "id\n2\n");
    f.file("in/_SUCCESS", "x");
    f.file("in/_temporary/0/part-1.csv", "x");
    f.file("in/day=2025-01-31/.part-0.csv.swp", "x");
    for (Input input :
        List.of(
            f.input("in"), f.input("in/*"), f.input("in/*/*/part-?.csv", "in/_SUCCESS", "in"))) {
      String table = f.loadAnew(input, load -> load.key("day", "id"));
      assertThat(f.types(table)).isEqualTo("id LONG, day DATE, site STRING");
      assertThat(f.rows(table)).containsExactly("1|2025-01-31|a/b+c", "2|2025-02-01|null");
    }
    f.refused(f.load(f.input("in/*.csv")).key("id")).hasMessageContaining("no file matches");
  }

  @Test
  void aRawTableTakesTextUnderFamilyAndQualifier() throws IOException {
    f.client
        .admin()
        .createTable(
            f.table,
            TableSchema.builder().family("a").family("b").build(),
            List.of(Bytes.utf8("m")));
    f.load(f.file("in.tsv", "a:x\trow\tb:n\n\"007\tzé\t5\nhi\tb\t\n").quote(InputOptions.NO_QUOTE))
        .key("row")
        .type("b:n", ColumnType.LONG)
        .run(f.client);
    List<Row> rows = f.cells(f.table);
    assertThat(rows).extracting(row -> row.key().toUtf8()).containsExactly("b", "zé");
    assertThat(rows.get(0).cells()).extracting(Cell::value).containsExactly(Bytes.utf8("hi"));
    assertThat(rows.get(1).cells())
        .extracting(Cell::value)
        .containsExactly(Bytes.utf8("\"007"), Bytes.ofLong(5));
    f.refused(f.load(f.file("b.csv", "row,x\n1,2\n")).key("row"))
        .hasMessageContaining("FAMILY:QUALIFIER");
  }

  @Test
  void aColumnThatIsNearlyOfAnotherTypeSaysWhyItIsText() throws IOException {
    String text = "day,n,at,name\n2025-01-30,1,2025-01-30,a\nTotal,(2),2025-01-30 10:00,b\n";
    assertThat(f.load(f.file("a.csv", text)).key("day").plan(null).remarks())
        .containsOnlyKeys("day", "n", "at")
        .containsEntry("day", "has dates, but also 'Total': see --null and --type")
        .containsEntry("n", "has numbers, but also '(2)': see --null and --type")
        .containsEntry("at", "not all of its dates and times have one form: see --type");
  }

  @Test
  void aTypographicMinusIsAMinus() throws IOException {
    f.load(f.file("a.csv", "k,x\n−3,−1.5e-7\n2,−0.25\n")).key("k").run(f.client);
    assertThat(f.rows()).containsExactly("-3|-1.5E-7", "2|-0.25");
  }
}
