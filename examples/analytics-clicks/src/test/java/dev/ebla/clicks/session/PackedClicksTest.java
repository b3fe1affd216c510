package dev.ebla.clicks.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.CorruptDataException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackedClicksTest {
  private final Random random = new Random(1);
  private final PackedClicks.Writer writer = new PackedClicks.Writer();

  @ParameterizedTest
  @ValueSource(ints = {1, 20, 50_000})
  void givesBackEveryField(int count) {
    List<Click> clicks = new ArrayList<>();
    for (long time = 1000; clicks.size() < count; time += random.nextInt(1800)) {
      int zone = 1800 * (random.nextInt(3) - 1);
      int status = 100 * random.nextInt(6);
      long bytes = random.nextLong(1L << 40);
      clicks.add(
          new Click(time, zone, text(), status, bytes, text(), text(), text(), text(), text()));
    }
    clicks.forEach(writer::add);

    List<Click> read = new ArrayList<>();
    PackedClicks.forEach(writer.toBytes(), 1000, read::add);
    assertThat(read).isEqualTo(clicks);
  }

  @Test
  void theStoredFormIsFixed() {
    writer.add(new Click(7, 0, "GET /", 200, 5, "-", "-", "-", "-", "-"));
    writer.add(new Click(9, 0, "GET /", 304, 0, "r", "-", "-", "-", "-"));
    assertThat(writer.toBytes())
        .hasToString("\\x01\\x00\\x00\\x01\\x05\\x05GET /\\x02\\x06\\x00\\xE0\\x04\\x01r");
    assertThat(new Visitor("192.0.2.1", "curl").id()).isEqualTo(-8878087980763684555L);
  }

  @Test
  void refusesALaterFormat() {
    assertThatThrownBy(() -> PackedClicks.forEach(Bytes.wrap(new byte[] {2, 0}), 0, click -> {}))
        .isInstanceOf(CorruptDataException.class)
        .hasMessageContaining("version 2");
  }

  private String text() {
    return List.of("-", "", "/été", "GET /a HTTP/1.1").get(random.nextInt(4));
  }
}
