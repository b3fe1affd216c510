package dev.ebla.protocol;

import dev.ebla.model.RowRange;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import org.jspecify.annotations.Nullable;

/**
 * What a client needs of a tablet's METADATA row.
 *
 * @param owner the last server to claim the tablet, which may have died since
 * @param damage why no server can recover the tablet, or empty
 */
public record Location(RowRange range, @Nullable ServerInfo owner, String damage) {
  private static final int VERSION = 1;

  public void writeTo(ByteWriter out) {
    out.writeByte(VERSION).writeRange(range).writeBoolean(owner != null);
    if (owner != null) {
      owner.writeTo(out);
    }
    out.writeString(damage);
  }

  public static Location readFrom(ByteReader in) {
    in.expectVersion("a tablet's location", VERSION);
    return new Location(
        in.readRange(), in.readBoolean() ? ServerInfo.readFrom(in) : null, in.readString());
  }
}
