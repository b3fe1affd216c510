package dev.ebla.cli.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.model.Bytes;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EscapesTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "plain", "Zürich 東京 😀", "C:\\new\\xyz", "{\"a\":\"b\\\"\"}", "$1\\"})
  void ordinaryTextIsTypedAndShownAsItIs(String text) {
    assertThat(Escapes.parse(text)).isEqualTo(Bytes.utf8(text));
    assertThat(Escapes.format(Bytes.utf8(text))).isEqualTo(text);
  }

  @Test
  void escapesWhatIsNotText() {
    assertThat(Escapes.format(Bytes.wrap(new byte[] {0, 'a', (byte) 0xFF, 27})))
        .isEqualTo("\\x00a\\xFF\\x1B");
    assertThat(Escapes.format(Bytes.utf8("\\x41"))).isEqualTo("\\x5Cx41");
    assertThat(Escapes.oneLine("a\n\u009B\u202E")).isEqualTo("a\\x0A\\xC2\\x9B\\xE2\\x80\\xAE");
    assertThat(Escapes.multiline("a\r\nb\tc\rd")).isEqualTo("a\r\nb\tc\\x0Dd");
  }

  @Test
  void anyBytesSurviveEveryWayOfPrintingThem() {
    List<String> pieces = List.of("\\", "x", "4", "1", "\\x", "\r", "\n", "é", "😀", "\uFFFD");
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      Bytes bytes = Bytes.EMPTY;
      for (int length = random.nextInt(8); length > 0; length--) {
        bytes =
            bytes.concat(
                random.nextInt(3) == 0
                    ? Bytes.wrap(new byte[] {(byte) random.nextInt()})
                    : Bytes.utf8(pieces.get(random.nextInt(pieces.size()))));
      }
      String text = Escapes.format(bytes);
      assertThat(Escapes.parse(text)).isEqualTo(bytes);
      assertThat(Escapes.parse(Escapes.multiline(text))).isEqualTo(bytes);
      assertThat(Escapes.parse(Escapes.oneLine(text))).isEqualTo(bytes);
      assertThat(Escapes.oneLine(text).chars()).noneMatch(Character::isISOControl);
    }
  }
}
