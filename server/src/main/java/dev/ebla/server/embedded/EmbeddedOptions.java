package dev.ebla.server.embedded;

import java.net.URI;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * How an embedded cluster runs. Start from {@link #DEFAULTS}.
 *
 * @param port the master's, and so the one in the cluster's address; 0 takes any that is free
 * @param clock gives timestamps, the time of the families' rules and the ends of leases. Timeouts
 *     and locks do not use it, so it may stand still.
 * @param root where the data is; null for a folder in the cluster's directory
 * @param settings those of docs/cluster.md, for the master and every tablet server
 * @param serverSettings further ones for a tablet server, by its index
 */
public record EmbeddedOptions(
    int port,
    int servers,
    InstantSource clock,
    @Nullable URI root,
    Supplier<Configuration> hadoop,
    Map<String, String> settings,
    Map<Integer, Map<String, String>> serverSettings) {
  public static final EmbeddedOptions DEFAULTS =
      new EmbeddedOptions(
          0, 1, InstantSource.system(), null, Configuration::new, Map.of(), Map.of());

  private static final int MAX_SERVERS = 64;

  public EmbeddedOptions {
    if (port < 0 || port > 65_535) {
      throw new IllegalArgumentException("a port is from 0 to 65535, not " + port);
    }
    if (servers < 1 || servers > MAX_SERVERS) {
      throw new IllegalArgumentException(
          "an embedded cluster has 1 to " + MAX_SERVERS + " servers, not " + servers);
    }
    settings = Map.copyOf(settings);
    serverSettings = Map.copyOf(serverSettings);
  }

  public EmbeddedOptions withPort(int port) {
    return new EmbeddedOptions(port, servers, clock, root, hadoop, settings, serverSettings);
  }

  public EmbeddedOptions withServers(int servers) {
    return new EmbeddedOptions(port, servers, clock, root, hadoop, settings, serverSettings);
  }

  public EmbeddedOptions withClock(InstantSource clock) {
    return new EmbeddedOptions(port, servers, clock, root, hadoop, settings, serverSettings);
  }

  /** Keeps the data on another file system, such as HDFS. ZooKeeper's stays in the directory. */
  public EmbeddedOptions withRoot(URI root, Configuration hadoop) {
    return new EmbeddedOptions(port, servers, clock, root, () -> hadoop, settings, serverSettings);
  }

  public EmbeddedOptions withSetting(String name, String value) {
    Map<String, String> more = new HashMap<>(settings);
    more.put(name, value);
    return new EmbeddedOptions(port, servers, clock, root, hadoop, more, serverSettings);
  }

  /** Says which host a tablet server is on for schedulers, and the host:port of its datanode. */
  public EmbeddedOptions withLocality(int server, String host, String dataNode) {
    Map<Integer, Map<String, String>> more = new HashMap<>(serverSettings);
    more.put(server, Map.of("locality.host", host, "locality.datanode", dataNode));
    return new EmbeddedOptions(port, servers, clock, root, hadoop, settings, more);
  }
}
