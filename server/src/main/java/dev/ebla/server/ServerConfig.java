package dev.ebla.server;

import com.google.common.net.HostAndPort;
import dev.ebla.server.master.MasterLimits;
import dev.ebla.server.node.Node;
import dev.ebla.server.serving.ServingLimits;
import dev.ebla.server.tablet.MajorSchedule;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a master or a tablet server, which docs/cluster.md lists. An unknown or invalid
 * one is an {@link IllegalArgumentException} that names it.
 */
public final class ServerConfig {
  private static final String HOST = "[\\w.:%-]+";
  private static final String HOST_AND_PORT = "(\\[[\\w:.%]+]|[\\w.-]+):\\d{1,5}";

  /** A server that is merely slow either answers, or loses its session, well within this many. */
  private static final int SILENT_SESSIONS = 3;

  private static final long LEAST_MEMORY = 1 << 20;

  private final URI root;
  private final Configuration hadoop;
  private final InstantSource clock;
  private final String zooKeeper;
  private final String zooKeeperPath;
  private final Duration sessionTimeout;
  private final InetAddress bind;
  private final String host;
  private final String localityHost;
  private final String dataNode;
  private final int masterPort;
  private final int tabletServerPort;
  private final ServingLimits servingLimits;
  private final MasterLimits masterLimits;

  /** Settings on top of {@code hadoop}. The clock gives timestamps and the ends of leases. */
  public ServerConfig(Map<String, String> settings, Configuration hadoop, InstantSource clock) {
    SettingsReader in = new SettingsReader(settings);
    this.clock = clock;
    String rootText = in.required("root");
    zooKeeper = in.required("zookeeper").replace(" ", "");
    zooKeeperPath = in.text("zookeeper.path", "/ebla");
    sessionTimeout = in.time("zookeeper.session-timeout", "10s");
    bind = address(in, "bind");
    host = in.text("host", bind.isAnyLocalAddress() ? "" : in.text("bind", "127.0.0.1"));
    localityHost = in.text("locality.host", host);
    dataNode = in.text("locality.datanode", "");
    masterPort = in.number("master.port", 7420, 0, 65_535);
    tabletServerPort = in.number("tablet-server.port", 7421, 0, 65_535);
    long mostMemory = Runtime.getRuntime().maxMemory() / 4 * 3;
    long memory = in.size("memory.size", mostMemory);
    // Each third has a sixth beside it: dictionaries and Bloom filters, and writes on their way.
    servingLimits =
        new ServingLimits(
            in.size("cache.size", memory / 3),
            in.size("memtables.size", memory / 3),
            in.size("flush.size", 128 << 20),
            in.size("log.file-size", 64 << 20),
            in.number("log.max-files", 16, 1, 10_000),
            in.number("compaction.max-depth", 5, 1, 1_000),
            in.number("compaction.percent", 50, 1, 100),
            new MajorSchedule(
                in.time("compaction.major-interval", "7d"),
                in.time("compaction.major-delay", "10m")),
            in.time("load.max-pause", "20s"),
            in.time("lock.lease", "2s"));
    masterLimits =
        new MasterLimits(
            in.time("job.lease", "1d"),
            in.time("undo.retention", "3d"),
            in.time("collector.interval", "5m"),
            in.size("split.size", 200 << 20),
            in.time("balancer.interval", "1m"),
            sessionTimeout.multipliedBy(SILENT_SESSIONS));
    this.hadoop = hadoop(in, hadoop);
    in.finish();

    root = rootOf(in, rootText);
    in.check(
        "zookeeper",
        zooKeeper.matches(HOST_AND_PORT + "(," + HOST_AND_PORT + ")*"),
        "host:port[,host:port]");
    in.check("zookeeper.path", zooKeeperPath.matches("(/\\w[\\w.-]*)+"), "a path such as /ebla");
    // A longer one overflows an int in the ZooKeeper client.
    in.check("zookeeper.session-timeout", sessionTimeout.toDays() < 6, "under 6 days");
    in.check("lock.lease", servingLimits.lockLease().toMillis() >= 100, "at least 100ms");
    in.check("host", host.matches(HOST), "the name by which other machines reach this one");
    in.check("locality.host", localityHost.matches(HOST), "a host name");
    in.check("locality.datanode", dataNode.matches("|" + HOST_AND_PORT), "host:port");
    in.check(
        "memory.size",
        memory >= LEAST_MEMORY && memory <= mostMemory,
        "from 1m to 3/4 of the heap (-Xmx)");
    in.check(
        "memtables.size",
        servingLimits.memtableBytes() + servingLimits.cacheBytes() <= mostMemory,
        "no more than 3/4 of the heap (-Xmx), together with 'cache.size'");
  }

  /** Reads a Java properties file in UTF-8. */
  public static ServerConfig load(Path file) throws IOException {
    Map<String, String> settings = new HashMap<>();
    @SuppressWarnings("serial")
    Properties parser =
        new Properties() {
          @Override
          public synchronized @Nullable Object put(Object name, Object value) {
            if (settings.put((String) name, (String) value) != null) {
              throw new IllegalArgumentException("setting '" + name + "' is given twice");
            }
            return null;
          }
        };
    try {
      parser.load(new StringReader(Files.readString(file).replaceFirst("^\uFEFF", "")));
      return new ServerConfig(settings, new Configuration(), InstantSource.system());
    } catch (NoSuchFileException e) {
      throw new IOException("the settings file " + file + " does not exist", e);
    } catch (CharacterCodingException e) {
      throw new IOException(file + " is not UTF-8 text; save it as that", e);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
    }
  }

  /** For a process that listens on {@code port}. */
  public Node.Settings node(int port) {
    InetSocketAddress address = new InetSocketAddress(bind, port);
    return new Node.Settings(
        root, hadoop, zooKeeper, zooKeeperPath, sessionTimeout, address, host, clock);
  }

  int masterPort() {
    return masterPort;
  }

  int tabletServerPort() {
    return tabletServerPort;
  }

  String localityHost() {
    return localityHost;
  }

  /** On HDFS, unless it is set, the port that datanodes have on this server's host. */
  String dataNode(FileSystem fs) {
    if (!dataNode.isEmpty() || !"hdfs".equals(fs.getUri().getScheme())) {
      return dataNode;
    }
    int port = HostAndPort.fromString(hadoop.get("dfs.datanode.address", "0.0.0.0:9866")).getPort();
    return port == 0 ? "" : HostAndPort.fromParts(localityHost, port).toString();
  }

  ServingLimits servingLimits() {
    return servingLimits;
  }

  public MasterLimits masterLimits() {
    return masterLimits;
  }

  private static InetAddress address(SettingsReader in, String name) {
    try {
      return InetAddress.getByName(in.text(name, "127.0.0.1"));
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException("setting '" + name + "': " + e.getMessage(), e);
    }
  }

  /** A scheme is required, so that a path meant for HDFS never lands on one machine's disk. */
  private static URI rootOf(SettingsReader in, String text) {
    in.check(
        "root",
        text.matches("[A-Za-z][A-Za-z0-9+.-]*:(//[^/]*)?/[^/].*"),
        "a folder with a scheme, such as hdfs://namenode:8020/ebla or file:///var/ebla");
    return new org.apache.hadoop.fs.Path(text).toUri();
  }

  private static Configuration hadoop(SettingsReader in, Configuration base) {
    Configuration hadoop = new Configuration(base);
    String folder = in.text("hadoop-config", "");
    if (!folder.isEmpty()) {
      List<Path> files =
          Stream.of("core-site.xml", "hdfs-site.xml")
              .map(Path.of(folder)::resolve)
              .filter(Files::exists)
              .toList();
      in.check("hadoop-config", !files.isEmpty(), "a folder with core-site.xml or hdfs-site.xml");
      files.forEach(file -> hadoop.addResource(new org.apache.hadoop.fs.Path(file.toUri())));
    }
    in.under("hadoop.").forEach(hadoop::set);
    return hadoop;
  }
}
