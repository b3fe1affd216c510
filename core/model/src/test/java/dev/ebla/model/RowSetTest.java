package dev.ebla.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RowSetTest {
  private static final List<Bytes> KEYS =
      IntStream.range(0, 16).mapToObj(i -> Bytes.wrap(new byte[] {(byte) (i * 17)})).toList();

  private final Random random = new Random(1);

  @Test
  void unionAndIntersectionAgreeWithMembership() {
    for (int round = 0; round < 2000; round++) {
      List<RowRange> a = ranges();
      List<RowRange> b = ranges();
      List<RowRange> union = new RowSet(a).union(new RowSet(b)).ranges();
      List<RowRange> common = new RowSet(a).intersect(new RowSet(b)).ranges();
      for (Bytes key : KEYS) {
        boolean inA = holding(a, key) > 0;
        boolean inB = holding(b, key) > 0;
        assertThat(new RowSet(a).contains(key)).isEqualTo(inA);
        Bytes last = Collections.max(List.of(key, key()));
        assertThat(new RowSet(a).hasAnyBetween(key, last))
            .isEqualTo(!new RowSet(a).intersect(new RowRange(key, last.successor())).isEmpty());
        assertThat(holding(union, key)).isEqualTo(inA || inB ? 1 : 0);
        assertThat(holding(common, key)).isEqualTo(inA && inB ? 1 : 0);
      }
    }
  }

  @Test
  void aPrefixOfHighBytesEndsWhereItShould() {
    assertThat(RowRange.prefix(Bytes.wrap(new byte[] {1, -1})).end())
        .isEqualTo(Bytes.wrap(new byte[] {2}));
    assertThat(RowRange.prefix(Bytes.wrap(new byte[] {-1, -1})).end()).isNull();
  }

  private List<RowRange> ranges() {
    return Stream.generate(() -> new RowRange(key(), random.nextInt(8) == 0 ? null : key()))
        .limit(random.nextInt(5))
        .toList();
  }

  private Bytes key() {
    return KEYS.get(random.nextInt(KEYS.size()));
  }

  private static long holding(List<RowRange> ranges, Bytes key) {
    return ranges.stream().filter(range -> range.contains(key)).count();
  }
}
