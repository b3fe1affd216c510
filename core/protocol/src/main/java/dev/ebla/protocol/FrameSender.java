package dev.ebla.protocol;

import dev.ebla.model.codec.ByteWriter;
import dev.ebla.protocol.wire.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * One direction of a call stream. Items from any thread gather until the connection's event loop
 * comes round, so a lone call waits for nothing and concurrent calls share a frame.
 */
public final class FrameSender {
  private static final int FULL_BYTES = 256 << 10;

  private final Executor eventLoop;
  private final Consumer<Frame> stream;
  private final List<ByteWriter> waiting = new ArrayList<>(); // guarded by this

  private volatile long waitingBytes; // written under this

  /** {@code stream} is called on {@code eventLoop} alone. */
  public FrameSender(Executor eventLoop, Consumer<Frame> stream) {
    this.eventLoop = eventLoop;
    this.stream = stream;
  }

  public void send(Consumer<ByteWriter> item) {
    boolean first;
    synchronized (this) {
      first = waiting.isEmpty();
      if (first || waiting.getLast().size() >= FULL_BYTES) {
        waiting.add(new ByteWriter(256));
      }
      ByteWriter frame = waiting.getLast();
      long others = waitingBytes - frame.size();
      item.accept(frame);
      waitingBytes = others + frame.size();
    }
    if (first) {
      eventLoop.execute(this::flush);
    }
  }

  /** The bytes of items that have not gone to the stream yet. */
  public long waitingBytes() {
    return waitingBytes;
  }

  private void flush() {
    List<ByteWriter> frames;
    synchronized (this) {
      frames = List.copyOf(waiting);
      waiting.clear();
      waitingBytes = 0;
    }
    for (ByteWriter frame : frames) {
      stream.accept(Frame.newBuilder().setItems(Packing.wrap(frame)).build());
    }
  }
}
