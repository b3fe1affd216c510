package dev.ebla.server;

import dev.ebla.server.master.Mastery;
import dev.ebla.server.node.Node;
import java.io.IOException;

/** A cluster's master. It assigns tablets and commits loads, and no read or write needs it. */
public final class Master implements AutoCloseable {
  private final Node node;
  private final Mastery mastery;

  private Master(Node node, Mastery mastery) {
    this.node = node;
    this.mastery = mastery;
  }

  /** Returns once this is the master, which means waiting for any other to stop. */
  public static Master start(ServerConfig config) throws IOException {
    Node node = new Node("master", config.node(config.masterPort()));
    try {
      return new Master(node, new Mastery(node, config.masterLimits()));
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }
  }

  /** {@code ebla://host:port}. */
  public String address() {
    return "ebla://" + node.address();
  }

  /** Finishes interrupted work, splits, balances, ends leases and collects files, all now. */
  public void catchUp() throws IOException, InterruptedException {
    mastery.catchUp();
  }

  /** Returns after {@link #close}. Throws, with the reason, if the master stops by itself. */
  public void awaitTermination() throws IOException {
    node.awaitTermination();
  }

  /** A master keeps nothing that has to be saved, so this is no different from a crash. */
  @Override
  public void close() {
    node.close();
  }
}
