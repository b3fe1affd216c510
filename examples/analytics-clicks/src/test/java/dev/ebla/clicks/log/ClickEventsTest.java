package dev.ebla.clicks.log;

import static dev.ebla.clicks.Logs.NOON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.clicks.ClicksException;
import dev.ebla.clicks.Logs;
import dev.ebla.clicks.Notes;
import dev.ebla.clicks.session.Click;
import dev.ebla.clicks.session.Hit;
import dev.ebla.clicks.session.Visitor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClickEventsTest {
  private static final String MILLIS = "{'type':'long','logicalType':'timestamp-millis'}";
  private static final String MINIMAL = "time=" + MILLIS + " address='string' path='string'";

  @TempDir Path dir;

  @Test
  void anEventIsTheHitOfTheSameLogLine() throws IOException {
    AccessLog events =
        events(
            "Timestamp='string' IP='string' request='string' status='int' bytes='long'"
                + " userAgent='string' referer=['null','string']",
            row(
                "2024-03-01 14:00:00+02:00",
                "192.0.2.0",
                "GET /a HTTP/1.1",
                200,
                2L,
                "agent 1",
                null));

    assertThat(Logs.hits(events))
        .isEqualTo(Logs.hits(Logs.write(dir, List.of(Logs.line(1, NOON, "/a")))));
  }

  @Test
  void keepsTheFieldsThatALogLineLacks() throws IOException {
    AccessLog events =
        events(
            MINIMAL + " site='string' button='string'",
            row(NOON * 1000 + 7, "192.0.2.1", "/buy", "Shop.Example", "red"));

    assertThat(Logs.hits(events))
        .containsExactly(
            new Hit(
                "shop.example",
                new Visitor("192.0.2.1", "-"),
                new Click(
                    NOON,
                    0,
                    "GET /buy",
                    0,
                    0,
                    "-",
                    "Shop.Example",
                    "-",
                    "-",
                    "nanos=7000000 button=\"red\"")));
  }

  @Test
  void namesAnEventThatIsNoHit() throws IOException {
    AccessLog events =
        events(MINIMAL, row(1000L, "a", "/"), row(1000L, "", "/"), row(2000L, "a", "/"));
    Notes notes = new Notes();

    assertThat(events.read(Logs.HADOOP, hit -> {}, notes)).isEqualTo(1);
    assertThat(notes.lines())
        .singleElement()
        .asString()
        .startsWith(events.name() + ":2: unreadable event, as it has no address");
  }

  @Test
  void refusesTimesWithoutAUnitAndRecordsOfOtherThings() throws IOException {
    AccessLog bare = events("time='long' address='string' path='string'", row(NOON, "a", "/"));
    assertThatThrownBy(() -> Logs.hits(bare)).hasMessageContaining("neither an Avro timestamp");

    AccessLog weather = events("station='string' time='long'", row("north", 1L));
    assertThatThrownBy(() -> Logs.hits(weather))
        .isInstanceOf(ClicksException.class)
        .hasMessageContainingAll(weather.name(), "need the fields", "[station, time]");
  }

  @Test
  void refusesAFileThatIsCutInsideABlock() throws IOException {
    Path empty = Path.of(events(MINIMAL).file());
    Path file = Path.of(events(MINIMAL, row(1000L, "a", "/"), row(2000L, "b", "/")).file());
    byte[] whole = Files.readAllBytes(file);
    for (int length = (int) Files.size(empty) + 1; length < whole.length; length++) {
      AccessLog cut = new AccessLog(Files.write(file, Arrays.copyOf(whole, length)), null);

      assertThatThrownBy(() -> Logs.hits(cut), "cut at %d", length)
          .hasMessageStartingWith("cannot read " + file);
    }
  }

  private static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  /** Fields are name=type, with spaces between. */
  @SafeVarargs
  private AccessLog events(String fields, List<Object>... rows) throws IOException {
    String json =
        Arrays.stream(fields.split(" "))
            .map(field -> "{'name':'%s','type':%s}".formatted((Object[]) field.split("=")))
            .collect(Collectors.joining(",", "{'type':'record','name':'Event','fields':[", "]}"));
    Schema schema = new Schema.Parser().parse(json.replace('\'', '"'));
    Path file = Files.createTempFile(dir, "events", ".avro");
    try (DataFileWriter<GenericRecord> out = new DataFileWriter<>(new GenericDatumWriter<>())) {
      out.setCodec(CodecFactory.deflateCodec(1)).create(schema, file.toFile());
      for (List<Object> row : rows) {
        GenericRecord event = new GenericData.Record(schema);
        for (int i = 0; i < row.size(); i++) {
          event.put(i, row.get(i));
        }
        out.append(event);
      }
    }
    return new AccessLog(file, null);
  }
}
