package dev.ebla.server;

import com.google.common.net.HostAndPort;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A relay on loopback. Closing it cuts off what lies behind it, which goes on running. */
final class Cable implements Closeable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final Set<Socket> deaf = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  Cable(String target) throws IOException {
    HostAndPort far = HostAndPort.fromString(target);
    run(() -> {
      while (true) {
        Socket one = listener.accept();
        Socket other = new Socket(far.getHost(), far.getPort());
        sockets.addAll(List.of(one, other));
        if (listener.isClosed()) {
          close();
        }
        run(() -> one.getInputStream().transferTo(other.getOutputStream()));
        run(() -> relayReplies(other, one));
      }
    });
  }

  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  /** Holds back what the far end sends, on the connections that are open now. */
  void holdReplies() {
    deaf.addAll(sockets);
  }

  void releaseReplies() {
    deaf.clear();
  }

  /** Breaks the open connections, and loses what was held back. New ones can be made. */
  void reset() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
    releaseReplies();
  }

  private Socket relayReplies(Socket from, Socket to) throws IOException, InterruptedException {
    byte[] buffer = new byte[8192];
    for (int size; (size = from.getInputStream().read(buffer)) >= 0; ) {
      while (deaf.contains(to)) {
        Thread.sleep(1);
      }
      to.getOutputStream().write(buffer, 0, size);
    }
    return to;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    reset();
    threads.shutdown();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // each task ends by failing on a closed socket
  private void run(Callable<?> task) {
    threads.submit(task);
  }
}
