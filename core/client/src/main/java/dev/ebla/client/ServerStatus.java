package dev.ebla.client;

/**
 * A tablet server that holds its lock. The counts are 0 if it is silent.
 *
 * @param server its host:port
 * @param tablets of users' tables
 * @param requests that those tablets have had since they came to this server
 */
public record ServerStatus(
    String server, State state, int tablets, long requests, long memtableBytes) {
  /** A drained server is given no tablets, and a silent one did not answer the master. */
  public enum State {
    SERVING,
    DRAINED,
    SILENT
  }
}
