package dev.ebla.storage.encoding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.StorageOptions.Codec;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FramesTest {
  private final Random random = new Random(1);

  @ParameterizedTest
  @EnumSource(Codec.class)
  void repeatsOfEveryLengthAndDistanceRoundTrip(Codec codec) {
    for (int round = 0; round < 500; round++) {
      ByteWriter payload = new ByteWriter();
      for (int piece = random.nextInt(30); piece > 0; piece--) {
        int source =
            payload.size() == 0 || random.nextBoolean() ? -1 : random.nextInt(payload.size());
        for (int i = 0, length = random.nextInt(200); i < length; i++) {
          payload.writeByte(source < 0 ? random.nextInt(round + 1) : payload.array()[source + i]);
        }
      }
      roundTrip(payload, codec);
    }
  }

  @Test
  void twoPassesFindVersionsThatLieBeyondTheSmallWindow() {
    byte[] page = new byte[100_000];
    random.nextBytes(page);
    ByteWriter versions = new ByteWriter();
    for (int version = 0; version < 8; version++) {
      page[random.nextInt(page.length)]++;
      versions.writeRaw(page, version, page.length - version);
    }

    assertThat(roundTrip(versions, Codec.LZ4)).isGreaterThan(7 * page.length);
    assertThat(roundTrip(versions, Codec.TWO_PASS)).isLessThan(page.length + 2000);
  }

  /** Returns the frame's size. */
  private static int roundTrip(ByteWriter payload, Codec codec) {
    ByteWriter frame = new ByteWriter();
    Frames.write(frame, payload, codec);
    ByteReader in = Frames.read(frame.array(), 0, frame.size());
    assertThat(Arrays.copyOfRange(in.array(), in.position(), in.position() + in.remaining()))
        .isEqualTo(payload.toArray());
    return frame.size();
  }
}
