package dev.ebla.server.tablet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.model.RowRange;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FilePinsTest {
  @Test
  void aFileIsInUseUntilItsLastReaderHasFinished() {
    List<String> closed = new ArrayList<>();
    FilePins pins = new FilePins(closed::add);
    FilePins.Pin before = pins.pin(stackOf("compacted", "kept"));
    assertThat(before.tryShare()).as("a scan starts").isTrue();
    pins.pin(stackOf("output", "kept"));
    before.close();
    assertThat(pins.inUse()).containsOnly("compacted", "kept", "output");

    before.close();
    assertThat(pins.inUse()).containsOnly("kept", "output");
    assertThat(closed).containsExactly("compacted");
    assertThat(before.tryShare()).isFalse();
  }

  private static SliceStack stackOf(String... files) {
    return new SliceStack(Stream.of(files).map(f -> new Slice(1, f, 1, RowRange.ALL, 0)).toList());
  }
}
