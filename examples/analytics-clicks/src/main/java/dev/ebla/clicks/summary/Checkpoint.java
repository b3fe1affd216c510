package dev.ebla.clicks.summary;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import java.io.Serializable;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The state of raw_clicks that a run summarized. Every row that the run writes holds it, so the two
 * commit together, and the one with the highest turn stands for the whole table.
 *
 * @param turn counts the runs that have committed
 * @param snapshot the name of the snapshot of raw_clicks that the run read
 */
public record Checkpoint(long turn, String snapshot) implements Serializable {
  /**
   * Raise this when a definition or the user-agent library changes: older rows then have no
   * checkpoint, and the next run rebuilds them all.
   */
  private static final int VERSION = 1;

  private static final Pattern SNAPSHOT =
      Pattern.compile(ClickSummary.TABLE + "-(\\d{1,18})-\\p{XDigit}{16}");

  static Checkpoint forTurn(long turn) {
    String nonce = Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
    return new Checkpoint(turn, "%s-%d-%s".formatted(ClickSummary.TABLE, turn, nonce));
  }

  /** Whether the snapshot is another run's, of a turn that can no longer follow this one. */
  boolean supersedes(String name) {
    Matcher other = SNAPSHOT.matcher(name);
    return other.matches() && Long.parseLong(other.group(1)) != turn + 1;
  }

  /** Runs that start from the same checkpoint share an id, so only one of them commits. */
  static String loadId(long turn) {
    return "summary-" + turn;
  }

  static boolean isCurrent(Bytes stored) {
    return new ByteReader(stored.sharedArray()).readByte() == VERSION;
  }

  static Checkpoint decode(Bytes stored) {
    ByteReader in = new ByteReader(stored.sharedArray());
    in.expectVersion("a summary's checkpoint", VERSION);
    return new Checkpoint(in.readVarint(), in.readString());
  }

  Bytes encode() {
    return new ByteWriter().writeByte(VERSION).writeVarint(turn).writeString(snapshot).toBytes();
  }
}
