package dev.ebla.client.internal;

import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.protocol.Transport;
import io.grpc.ConnectivityState;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One channel, and one call stream, for each server. */
final class Links implements AutoCloseable {
  private final Transport transport = new Transport("ebla-client");
  private final Map<String, Transport.Link> links = new HashMap<>(); // guarded by this
  private final Map<String, CallStream> streams = new ConcurrentHashMap<>();
  private boolean closed; // guarded by this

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
        address, (key, old) -> old != null && old.isOpen() ? old : new CallStream(address, link));
  }

  void expireCalls() {
    streams.values().forEach(CallStream::expireCalls);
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
}
