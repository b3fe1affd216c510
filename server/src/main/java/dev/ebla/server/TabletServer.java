package dev.ebla.server;

import dev.ebla.protocol.MetadataRows;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.server.node.Node;
import dev.ebla.server.serving.Serving;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the tablets that the master gives it. */
public final class TabletServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TabletServer.class);

  /** Each level records its changes in the next, so this is the order in which they can stop. */
  private static final List<Predicate<Long>> LEVELS =
      List.of(
          id -> !MetadataRows.isSystem(id),
          id -> id == MetadataRows.METADATA.id(),
          id -> id == MetadataRows.ROOT.id());

  private final Node node;
  private final Serving serving;

  private TabletServer(Node node, Serving serving) {
    this.node = node;
    this.serving = serving;
  }

  public static TabletServer start(ServerConfig config) throws IOException {
    Node node = new Node("tablet-server", config.node(config.tabletServerPort()));
    try {
      String id = node.address().replaceAll("[^\\w.]+", "_") + "-" + LeaseId.randomHex();
      ServerInfo server =
          new ServerInfo(
              id, node.address(), config.localityHost(), config.dataNode(node.folders().fs()));
      return new TabletServer(node, new Serving(node, server, config.servingLimits()));
    } catch (IOException | RuntimeException e) {
      node.close();
      throw e;
    }
  }

  /** Flushes these servers' tablets, and runs the compactions that are then due. */
  public static void catchUp(List<TabletServer> servers) throws IOException, InterruptedException {
    for (Predicate<Long> level : LEVELS) {
      for (TabletServer server : running(servers)) {
        server.serving.catchUp(level);
      }
    }
  }

  /** Closes servers that hold each other's METADATA, and so cannot close one after another. */
  public static void closeAll(List<TabletServer> servers) {
    try {
      List<TabletServer> running = running(servers);
      Set<String> leaving =
          running.stream().map(one -> one.node.address()).collect(Collectors.toSet());
      if (LEVELS.stream()
          .allMatch(l -> running.stream().allMatch(s -> s.serving.release(l, leaving)))) {
        for (TabletServer server : running) {
          server.serving.retire();
        }
      }
    } catch (IOException e) {
      LOG.warn("Leaving a log for the master to delete", e);
    } finally {
      servers.forEach(TabletServer::kill);
    }
  }

  /** {@code ebla://host:port}. */
  public String address() {
    return "ebla://" + node.address();
  }

  /** Returns after {@link #close}. Throws, with the reason, if the server stops by itself. */
  public void awaitTermination() throws IOException {
    node.awaitTermination();
  }

  /** Stops with no flush, as a crash would, but gives up the lock at once. */
  public void kill() {
    node.close();
  }

  /** Flushes the tablets and hands them to other servers, which have no log to replay. */
  @Override
  public void close() {
    closeAll(List.of(this));
  }

  private static List<TabletServer> running(List<TabletServer> servers) {
    return servers.stream().filter(server -> !server.node.isStopping()).toList();
  }
}
