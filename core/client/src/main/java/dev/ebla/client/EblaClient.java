package dev.ebla.client;

import dev.ebla.client.internal.Connection;
import java.time.Duration;

/**
 * A connection to a cluster. It is thread-safe, and one is enough for a process.
 *
 * <pre>{@code
 * try (EblaClient client = EblaClient.connect("ebla://localhost:7420")) {
 *   Table pages = client.table("pages");
 *   pages.mutate(RowMutation.builder("org.example").set("contents", "html", html).build());
 *   Optional<Row> page = pages.get(Bytes.utf8("org.example"), Selection.NEWEST);
 * }
 * }</pre>
 *
 * Calls fail with {@link EblaException}.
 */
public final class EblaClient implements AutoCloseable {
  public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);

  private final String address;
  private final Connection connection;

  private EblaClient(String address, Connection connection) {
    this.address = address;
    this.connection = connection;
  }

  /** Connects to {@code ebla://host:port[,host:port]}, where any one live server is enough. */
  public static EblaClient connect(String address) {
    return connect(address, DEFAULT_TIMEOUT);
  }

  /** Connects with a timeout for each get, mutation and page of a scan, retries included. */
  public static EblaClient connect(String address, Duration timeout) {
    Connection connection = new Connection(address, timeout);
    try {
      connection.directory().locate();
    } catch (EblaException e) {
      connection.close();
      throw e;
    }
    return new EblaClient(address, connection);
  }

  public String address() {
    return address;
  }

  public Admin admin() {
    return new Admin(connection);
  }

  /** The table that has this name now. If it is dropped, calls fail, even once it is re-created. */
  public Table table(String name) {
    return new Table(connection, admin().describeTable(name));
  }

  /** For Ebla's own modules. */
  public Connection connection() {
    return connection;
  }

  /** Calls that are still running fail. */
  @Override
  public void close() {
    connection.close();
  }
}
