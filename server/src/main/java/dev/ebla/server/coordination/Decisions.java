package dev.ebla.server.coordination;

import java.util.List;
import java.util.Optional;

/**
 * Where a round of a load's commit is decided, by one write. A round's node is created undecided,
 * at version 0. Setting it commits; deleting it at version 0 aborts, which anyone may do. A
 * committed node is deleted only when no tablet waits for it, so a missing node means aborted.
 */
public final class Decisions {
  private static final int UNDECIDED = 0;

  private final Zk zk;

  /** One try at committing an attempt. */
  public record Round(LeaseId attempt, String nonce) {
    public static Round parse(String text) {
      int dot = text.lastIndexOf('.');
      return new Round(LeaseId.parse(text.substring(0, dot)), text.substring(dot + 1));
    }

    @Override
    public String toString() {
      return attempt + "." + nonce;
    }
  }

  public Decisions(Zk zk) {
    this.zk = zk;
  }

  public Round begin(LeaseId attempt) {
    Round round = new Round(attempt, LeaseId.randomHex());
    zk.change().create(node(round), out -> {}).commit();
    return round;
  }

  /** False if the round has been aborted. */
  public boolean commit(Round round, long timestamp) {
    return commit(round, timestamp, zk.change());
  }

  /** Makes {@code change} in the same write. */
  public boolean commit(Round round, long timestamp, Zk.Change change) {
    return change.set(node(round), UNDECIDED, out -> out.writeVarint(timestamp)).commit();
  }

  /** May be stale, so it is only a reason to wait. */
  public boolean seemsUndecided(Round round) {
    return zk.read(node(round)).filter(node -> node.version() == UNDECIDED).isPresent();
  }

  /** Whether a round of the attempt has committed and is not yet forgotten. */
  public boolean hasCommitted(LeaseId attempt) {
    return all().stream()
        .filter(round -> round.attempt().equals(attempt))
        .anyMatch(round -> zk.read(node(round)).filter(n -> n.version() != UNDECIDED).isPresent());
  }

  /** Aborts the round unless it has committed. Returns its timestamp if it has. */
  public Optional<Long> settle(Round round) {
    if (zk.change().delete(node(round), UNDECIDED).commit()) {
      return Optional.empty();
    }
    return zk.read(node(round)).map(node -> node.fields().readVarint());
  }

  /** Call only when every tablet has applied the round. */
  public void forget(Round round) {
    zk.change().delete(node(round), Zk.ANY_VERSION).commit();
  }

  public List<Round> all() {
    return zk.children(Zk.COMMITS).stream().map(Round::parse).toList();
  }

  private static String node(Round round) {
    return Zk.COMMITS + "/" + round;
  }
}
