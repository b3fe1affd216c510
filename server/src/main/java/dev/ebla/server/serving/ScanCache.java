package dev.ebla.server.serving;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.ebla.model.Bytes;
import dev.ebla.server.tablet.Reading;
import org.jspecify.annotations.Nullable;

/**
 * The answers to recent gets, packed as they were sent. A hit needs no block, merge or filter, and
 * a hot row takes its own size, not its block's.
 *
 * <p>Nothing invalidates an answer. It names the state of the row that it was read from, and the
 * time until which no rule can change it, and is used only while both hold.
 */
final class ScanCache {
  private static final int ENTRY_BYTES = 300;

  /** A packed get names the row and the selection. */
  record Key(long tableId, Bytes packedGet) {}

  private record Answer(Reading.RowState state, long lastMicros, Bytes body) {}

  private final Cache<Key, Answer> answers;

  ScanCache(long bytes) {
    answers =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(bytes)
            .weigher((Key key, Answer answer) ->
                ENTRY_BYTES + 2 * key.packedGet().size() + answer.body().size())
            .build();
  }

  @Nullable Bytes find(Key key, Reading reading, Bytes row) {
    Answer answer = answers.getIfPresent(key);
    return answer != null
            && reading.clockMicros() <= answer.lastMicros()
            && answer.state().equals(reading.stateOf(row))
        ? answer.body()
        : null;
  }

  /**
   * The state must have been taken before the row was read, so that a write in between outdates it.
   */
  void keep(Key key, Reading.RowState state, long lastMicros, Bytes body) {
    answers.put(key, new Answer(state, lastMicros, body));
  }
}
