package dev.ebla.server.serving;

import static dev.ebla.server.Fixtures.failsWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.client.EblaException.Code;
import dev.ebla.protocol.MetadataRows;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class WriteBudgetTest {
  private static final long TABLE = 7;
  private static final long LIMIT = 1 << 20;

  private final AtomicLong memtables = new AtomicLong();
  private final WriteBudget budget = new WriteBudget("s:1", memtables::get, LIMIT, 40 << 20);

  @Test
  void fullMemtablesTurnAwayEveryWriteButThoseOfMetadata() {
    memtables.set(LIMIT + 1);
    assertThatThrownBy(() -> budget.admit(TABLE, 10, 1)).matches(failsWith(Code.BUSY));
    assertThat(budget.admit(MetadataRows.METADATA.id(), 10, 1)).isZero();

    memtables.set(LIMIT);
    assertThat(budget.admit(TABLE, 10, 1)).isPositive();
  }

  @Test
  void aWriteAboveTheLimitGoesThroughAlone() {
    long charge = budget.admit(TABLE, 3 << 20, 1);
    assertThatThrownBy(() -> budget.admit(TABLE, 10, 1)).matches(failsWith(Code.BUSY));

    budget.release(charge);
    assertThat(budget.admit(TABLE, 10, 1)).isPositive();
  }

  @Test
  void aWriteThatTheHeapCouldNotTakeIsRefusedForGood() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> budget.admit(TABLE, 5 << 20, 1))
        .withMessageContaining("-Xmx");
    assertThatIllegalArgumentException()
        .as("for the number of its cells")
        .isThrownBy(() -> budget.admit(TABLE, 1 << 20, 100_000));
  }
}
