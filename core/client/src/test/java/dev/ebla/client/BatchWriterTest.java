package dev.ebla.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The writer's window and order, with answers that the test gives. */
class BatchWriterTest {
  private record Sent(RowMutation mutation, CompletableFuture<Bytes> answer) {}

  private final BlockingQueue<Sent> sent = new LinkedBlockingQueue<>();
  private final BatchWriter writer =
      new BatchWriter(mutation -> {
        Sent call = new Sent(mutation, new CompletableFuture<>());
        sent.add(call);
        return call.answer();
      });

  @Test
  @Timeout(60)
  void aWriterWaitsWhileItsWindowIsUnanswered() throws InterruptedException {
    Thread adding =
        new Thread(() -> IntStream.range(0, 20).forEach(i -> writer.add(put("r" + i, 1 << 20))));
    adding.start();
    while (adding.isAlive() && (sent.size() < 4 || adding.getState() != Thread.State.WAITING)) {
      Thread.sleep(1);
    }
    assertThat(sent).hasSize(4);

    for (int i = 0; i < 20; i++) {
      sent.take().answer().complete(Bytes.EMPTY);
    }
    adding.join();
    writer.close();
    assertThat(sent).isEmpty();
  }

  @Test
  void aRowsNextWriteWaitsAndIsNotSentAfterATimeout() {
    List.of(put("a", 1), put("a", 2), put("a", 3), put("b", 4)).forEach(writer::add);
    assertThat(sent).extracting(Sent::mutation).containsExactly(put("a", 1), put("b", 4));

    sent.remove().answer().complete(Bytes.EMPTY);
    sent.remove().answer().complete(Bytes.EMPTY);
    sent.remove()
        .answer()
        .completeExceptionally(new EblaException(EblaException.Code.TIMED_OUT, "late"));

    assertThat(sent).isEmpty();
    assertThatThrownBy(writer::flush)
        .isInstanceOfSatisfying(
            FailedRowsException.class,
            e ->
                assertThat(e.failures())
                    .extracting(failure -> failure.index() + " " + failure.cause().getMessage())
                    .containsExactly("1 late", "2 not sent, as an earlier write failed: late"));
  }

  private static RowMutation put(String row, int size) {
    return RowMutation.builder(row).set("f", Bytes.EMPTY, Bytes.wrap(new byte[size])).build();
  }
}
