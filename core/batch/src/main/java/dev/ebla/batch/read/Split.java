package dev.ebla.batch.read;

import dev.ebla.batch.lease.Lease;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.SchemaCodec;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.tablet.SliceStack;
import java.net.URI;
import java.time.Clock;
import java.util.List;

/**
 * One task's share of a snapshot, with all that it needs to read it.
 *
 * @param nowMicros the time at which the families' rules apply
 * @param host the tablet server's host, where the task should run
 * @param bytes about the stored bytes to read
 * @param pieces in key order
 */
public record Split(
    Lease lease,
    URI root,
    TableDescriptor table,
    long nowMicros,
    String host,
    long bytes,
    List<Piece> pieces) {
  private static final int VERSION = 1;

  /** Rows of one tablet. */
  public record Piece(RowSet rows, SliceStack stack) {}

  public byte[] encode() {
    ByteWriter out = new ByteWriter().writeByte(VERSION);
    lease.writeTo(out);
    out.writeString(root.toString()).writeBytes(Bytes.wrap(SchemaCodec.encode(table)));
    out.writeVarint(nowMicros).writeString(host).writeVarint(bytes).writeVarint(pieces.size());
    for (Piece piece : pieces) {
      piece.stack().writeTo(out.writeRows(piece.rows()));
    }
    return out.toArray();
  }

  public static Split decode(byte[] bytes) {
    ByteReader in = new ByteReader(bytes);
    in.expectVersion("a split", VERSION);
    return new Split(
        Lease.readFrom(in, Clock.systemUTC()),
        URI.create(in.readString()),
        SchemaCodec.decode(in.readBytes().sharedArray()),
        in.readVarint(),
        in.readString(),
        in.readVarint(),
        in.readList(() -> new Piece(in.readRows(), SliceStack.readFrom(in))));
  }
}
