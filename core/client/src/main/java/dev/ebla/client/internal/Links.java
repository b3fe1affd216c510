package dev.ebla.client.internal;

import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.protocol.Transport;
import io.grpc.ConnectivityState;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** One channel, and one call stream, for each server. */
final class Links implements AutoCloseable {
  /** How often {@link #checkProgress} is to be called. */
  static final Duration CHECK_INTERVAL = Duration.ofMillis(100);

  private static final int CHECKS_TO_CONNECT = 40;

  private final Consumer<String> onLost;
  private final Transport transport = new Transport("ebla-client");
  private final Map<String, Transport.Link> links = new HashMap<>(); // guarded by this
  private final Map<String, CallStream> streams = new ConcurrentHashMap<>();
  private final Map<Transport.Link, Integer> checksConnecting = new HashMap<>(); // guarded by this
  private final Set<Transport.Link> wasReady = new HashSet<>(); // guarded by this
  private boolean closed; // guarded by this

  /** {@code onLost} is told the address of a server whose connection has failed. */
  Links(Consumer<String> onLost) {
    this.onLost = onLost;
  }

  /**
   * A channel that has failed is replaced. It would otherwise back off for up to two minutes, and
   * go on failing calls to a server that has come back.
   */
  synchronized Transport.Link to(String address) {
    if (closed) {
      throw new EblaException(Code.CANCELLED, "the client is closed");
    }
    Transport.Link link = links.get(address);
    if (link != null && link.channel().getState(false) == ConnectivityState.TRANSIENT_FAILURE) {
      link.channel().shutdown();
      link = null;
    }
    if (link == null) {
      link = transport.connect(address);
      links.put(address, link);
    }
    return link;
  }

  CallStream stream(String address) {
    CallStream stream = streams.get(address);
    if (stream != null && stream.isOpen()) {
      return stream;
    }
    Transport.Link link = to(address);
    return streams.compute(
        address,
        (key, old) -> old != null && old.isOpen() ? old : new CallStream(address, link, onLost));
  }

  void drop(String address) {
    Transport.Link link;
    synchronized (this) {
      link = links.remove(address);
    }
    if (link != null) {
      cut(address, link);
    }
  }

  private void cut(String address, Transport.Link link) {
    onLost.accept(address);
    link.channel().shutdownNow();
  }

  /** Fails the calls that are overdue, and those that wait for a connection that is. */
  void checkProgress() {
    streams.values().forEach(CallStream::expireCalls);
    takeStuckLinks().forEach(this::cut);
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      links.values().forEach(link -> link.channel().shutdownNow());
    }
    EblaException failure = new EblaException(Code.CANCELLED, "the client is closed");
    streams.values().forEach(stream -> stream.fail(failure));
    transport.close();
  }

  /**
   * The kernel accepts connections for a frozen process. gRPC would wait for its greeting for ever,
   * since pings start only after that. It would also connect again, unasked, once a ping has
   * failed.
   */
  private synchronized Map<String, Transport.Link> takeStuckLinks() {
    checksConnecting.keySet().removeIf(link -> !isConnecting(link));
    Map<String, Transport.Link> stuck = new HashMap<>();
    links.forEach((address, link) -> {
      if (link.channel().getState(false) == ConnectivityState.READY) {
        wasReady.add(link);
      } else if (wasReady.contains(link)
          || (isConnecting(link)
              && checksConnecting.merge(link, 1, Integer::sum) > CHECKS_TO_CONNECT)) {
        stuck.put(address, link);
      }
    });
    links.keySet().removeAll(stuck.keySet());
    wasReady.retainAll(new HashSet<>(links.values()));
    return stuck;
  }

  private static boolean isConnecting(Transport.Link link) {
    return link.channel().getState(false) == ConnectivityState.CONNECTING;
  }
}
