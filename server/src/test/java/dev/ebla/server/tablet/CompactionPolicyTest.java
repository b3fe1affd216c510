package dev.ebla.server.tablet;

import static dev.ebla.server.Fixtures.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CompactionPolicyTest {
  private static final long LARGE = 100 << 20;
  private final CompactionPolicy policy = new CompactionPolicy(5);

  @Test
  void depthAndManySmallFilesMakeACompactionDue() {
    assertThat(isDue(5, i -> slice(LARGE, RowRange.ALL))).isFalse();
    assertThat(isDue(6, i -> slice(LARGE, RowRange.ALL))).isTrue();
    assertThat(isDue(100, i -> slice(LARGE, RowRange.row(Bytes.ofLong(i))))).isFalse();
    assertThat(isDue(16, i -> slice(1000, RowRange.row(Bytes.ofLong(i))))).isFalse();
    assertThat(isDue(17, i -> slice(1000, RowRange.row(Bytes.ofLong(i))))).isTrue();
  }

  @Test
  void aThousandFlushesRewriteEachByteAFewTimes() {
    List<Slice> stack = new ArrayList<>();
    long rewritten = 0;
    for (int flush = 0; flush < 1000; flush++) {
      stack.add(0, slice(LARGE, RowRange.ALL));
      while (policy.isDue(SCHEMA, new SliceStack(stack))) {
        long[] sizes = stack.stream().mapToLong(Slice::fileBytes).toArray();
        List<Slice> inputs = CompactionPolicy.best(stack, sizes, true);
        long bytes = inputs.stream().mapToLong(Slice::fileBytes).sum();
        rewritten += bytes;
        inputs.clear();
        inputs.add(slice(bytes, RowRange.ALL));
      }
    }
    assertThat(rewritten / (1000 * LARGE)).isLessThan(10);
  }

  private boolean isDue(int count, Function<Integer, Slice> slice) {
    return policy.isDue(
        SCHEMA, new SliceStack(IntStream.range(0, count).boxed().map(slice).toList()));
  }

  private static Slice slice(long bytes, RowRange range) {
    return new Slice(SCHEMA.groups().get(0).id(), UUID.randomUUID() + ".sst", bytes, range, 0);
  }
}
