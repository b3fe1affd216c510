package dev.ebla.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.model.Bytes;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FormatTest {
  @Test
  void tableAlignsByWidthOnScreen() throws IOException {
    assertThat(print(Format.TABLE, List.of("city", "n"), "東京都", 5, "a\nb", null, "c", 12345))
        .isEqualTo(
            """
            city        n
            ------  -----
            東京都      5
            a\\x0Ab   NULL
            c       12345
            """);
  }

  @Test
  void csvTellsNullFromEmpty() throws IOException {
    assertThat(print(Format.CSV, List.of("a", "b"), null, "", "x,\"y\"", "one\ntwo"))
        .isEqualTo("a,b\n,\"\"\n\"x,\"\"y\"\"\",\"one\ntwo\"\n");
  }

  @Test
  void csvKeepsFormulasFromSpreadsheets() throws IOException {
    assertThat(print(Format.CSV, List.of("a"), "=1+1", "@SUM(A1)", -5, "-", "+1 (555)", "@name"))
        .isEqualTo("a\n\\x3D1+1\n\\x40SUM(A1)\n-5\n-\n+1 (555)\n@name\n");
  }

  @Test
  void jsonKeepsNullsTypesAndRepeatedNames() throws IOException {
    assertThat(
            print(
                Format.JSON,
                List.of("a", "a", "a_2", "t", "nested"),
                null,
                Double.NaN,
                Long.MAX_VALUE,
                Instant.EPOCH,
                Map.of("k", List.of(true, 0.1f))))
        .isEqualTo(
            "{\"a\":null,\"a_3\":\"NaN\",\"a_2\":9223372036854775807,"
                + "\"t\":\"1970-01-01T00:00:00Z\",\"nested\":{\"k\":[true,0.1]}}\n");
  }

  @ParameterizedTest
  @EnumSource
  void noControlCharacterIsPrintedRaw(Format format) throws IOException {
    String hostile = "\u001B[2J\u0007\u007F\u009B\r\u202E";

    assertThat(print(format, List.of(hostile), hostile, Bytes.utf8(hostile), List.of(hostile)))
        .contains("[2J")
        .matches("[ -~\n]*");
  }

  @ParameterizedTest
  @EnumSource
  void rowsAreWrittenBeforeTheLastHasCome(Format format) throws IOException {
    StringWriter out = new StringWriter();
    try (RowPrinter printer = format.open(out, List.of("n"))) {
      for (int i = 0; i < 100_000; i++) {
        printer.printRow(i);
      }
      assertThat(out.toString().lines().count()).isGreaterThan(95_000);
    }
  }

  private static String print(Format format, List<String> columns, Object... values)
      throws IOException {
    StringWriter out = new StringWriter();
    try (RowPrinter printer = format.open(out, columns)) {
      for (int i = 0; i < values.length; i += columns.size()) {
        printer.printRow(Arrays.copyOfRange(values, i, i + columns.size()));
      }
    }
    return out.toString();
  }
}
