package dev.ebla.client;

import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot that has a name.
 *
 * @param id tells it from an earlier or later snapshot of the same name
 * @param table the table's name at the time
 * @param expires null if it stays until it is deleted
 */
public record SnapshotInfo(
    String id,
    String name,
    String table,
    long tableId,
    Cause cause,
    Instant taken,
    @Nullable Instant expires) {
  /** Who took it: a user, or the master just before it removed cells. */
  public enum Cause {
    USER,
    DROP,
    OVERWRITE,
    RESTORE,
    ALTER
  }

  public void writeTo(ByteWriter out) {
    out.writeString(id).writeString(name).writeString(table).writeVarint(tableId);
    out.writeString(cause.name()).writeVarint(micros(taken)).writeBoolean(expires != null);
    if (expires != null) {
      out.writeVarint(micros(expires));
    }
  }

  public static SnapshotInfo readFrom(ByteReader in) {
    return new SnapshotInfo(
        in.readString(),
        in.readString(),
        in.readString(),
        in.readVarint(),
        Cause.valueOf(in.readString()),
        instant(in.readVarint()),
        in.readBoolean() ? instant(in.readVarint()) : null);
  }

  private static long micros(Instant time) {
    return time.getEpochSecond() * 1_000_000 + time.getNano() / 1_000;
  }

  static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }
}
