package dev.ebla.storage.commitlog;

import dev.ebla.model.codec.ByteWriter;
import java.util.List;

/** The records that share one sync, numbered from {@code first}, and a listener for each. */
record Frame(long first, ByteWriter payload, List<CommitLog.Listener> listeners) {
  long last() {
    return first + listeners.size() - 1;
  }
}
