package dev.ebla.testkit;

import dev.ebla.client.EblaClient;
import dev.ebla.server.embedded.EmbeddedOptions;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Runs a real cluster for a test class or, in a field that is not static, for each test.
 *
 * <pre>{@code
 * @RegisterExtension static EblaExtension ebla = EblaExtension.embedded();
 * }</pre>
 */
public final class EblaExtension
    implements BeforeAllCallback, AfterAllCallback, BeforeEachCallback, AfterEachCallback {
  private final EmbeddedOptions options;
  private final boolean onHdfs;
  private final TestClock clock;
  private @Nullable RunningCluster running;

  /** The class or test that the cluster was started for. Those nested in it share the cluster. */
  private String owner = "";

  private EblaExtension(EmbeddedOptions options, boolean onHdfs, Instant start) {
    this.clock = new TestClock(start);
    this.options = options.withClock(clock);
    this.onHdfs = onHdfs;
  }

  /** One tablet server, on a temporary folder. */
  public static EblaExtension embedded() {
    return embedded(1);
  }

  public static EblaExtension embedded(int servers) {
    return new EblaExtension(EmbeddedOptions.DEFAULTS.withServers(servers), false, now());
  }

  /** Tablet servers on HDFS, each with a datanode on its host. */
  public static EblaExtension onHdfs(int servers) {
    return new EblaExtension(EmbeddedOptions.DEFAULTS.withServers(servers), true, now());
  }

  /** A copy whose clock starts at {@code time}, not at the present. */
  public EblaExtension startingAt(Instant time) {
    return new EblaExtension(options, onHdfs, time);
  }

  /** A copy whose servers have this setting, such as {@code flush.size}. */
  public EblaExtension withSetting(String name, String value) {
    return new EblaExtension(options.withSetting(name, value), onHdfs, clock.instant());
  }

  /** {@code ebla://127.0.0.1:port}. */
  public String address() {
    return running().cluster().address();
  }

  /** A client that the extension closes. */
  public EblaClient client() {
    return running().client();
  }

  public TestClock clock() {
    return clock;
  }

  /** New settings for the cluster's file system, and for MapReduce in this process. */
  public Configuration hadoopConfiguration() {
    return running().hadoopConfiguration();
  }

  /** A job with {@link #hadoopConfiguration}. */
  public Job newJob() throws IOException {
    return Job.getInstance(hadoopConfiguration());
  }

  /**
   * For {@code SparkSession.builder().config(…)}: Spark in this process and on loopback, with the
   * cluster as the catalog {@code ebla}.
   */
  public Map<String, Object> sparkSettings() {
    return Map.copyOf(running().sparkSettings());
  }

  /** The host:port of a tablet server, counted from 0, as {@code Admin.tablets} gives it. */
  public String serverAddress(int server) {
    return running().cluster().serverAddress(server);
  }

  /** Stops a tablet server with no flush, so that the others recover its tablets from its log. */
  public void killServer(int server) {
    running().cluster().killServer(server);
  }

  /** Starts a tablet server in the place of one that was killed, or as a further one. */
  public void startServer(int server) throws IOException {
    running().cluster().startServer(server);
  }

  @Override
  public void beforeAll(ExtensionContext context) throws IOException {
    start(context);
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    start(context);
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    stop(context);
  }

  @Override
  public void afterAll(ExtensionContext context) throws IOException {
    stop(context);
  }

  private synchronized void start(ExtensionContext context) throws IOException {
    if (running == null) {
      running = RunningCluster.start(options, onHdfs);
      owner = context.getUniqueId();
    }
  }

  private synchronized void stop(ExtensionContext context) throws IOException {
    if (running != null && owner.equals(context.getUniqueId())) {
      RunningCluster ending = running;
      running = null;
      ending.close();
    }
  }

  private synchronized RunningCluster running() {
    if (running == null) {
      throw new IllegalStateException(
          "the cluster is not running; keep the extension in a field with @RegisterExtension");
    }
    return running;
  }

  private static Instant now() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS);
  }
}
