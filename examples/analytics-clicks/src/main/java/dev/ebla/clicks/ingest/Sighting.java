package dev.ebla.clicks.ingest;

import dev.ebla.clicks.session.Click;
import dev.ebla.clicks.session.ClickCodec;
import dev.ebla.clicks.session.Hit;
import dev.ebla.clicks.session.Visitor;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import java.util.Arrays;

/**
 * A hit and where it was seen, as bytes that sort into sessions. Identical hits are adjacent, and
 * hits of one second are ordered by content, so a session does not depend on how logs were cut.
 *
 * <pre>
 * visitor id (8)  site  time (8)  address  user agent  click  |  source (4)  position (4)
 * </pre>
 */
record Sighting(byte[] bytes) {
  /** The source of the hits of stored sessions. Logs are numbered after it. */
  static final int STORED = 0;

  private static final int PLACE_BYTES = 2 * Integer.BYTES;

  /** The hit at {@code position}, from 0, in its log or stored session. */
  static Sighting of(Hit hit, int source, int position) {
    Click click = hit.click();
    ByteWriter out = new ByteWriter(512);
    out.writeFixed(hit.visitor().id(), Long.BYTES).writeString(hit.site());
    out.writeFixed(click.time(), Long.BYTES);
    out.writeString(hit.visitor().address()).writeString(hit.visitor().userAgent());
    ClickCodec.write(out, ClickCodec.blankAt(click.time()), click);
    out.writeFixed(source, Integer.BYTES).writeFixed(position, Integer.BYTES);
    return new Sighting(out.toArray());
  }

  Hit hit() {
    ByteReader in = new ByteReader(bytes);
    in.skip(Long.BYTES);
    String site = in.readString();
    long time = in.readFixed(Long.BYTES);
    Visitor visitor = new Visitor(in.readString(), in.readString());
    return new Hit(site, visitor, ClickCodec.read(in, ClickCodec.blankAt(time)));
  }

  int source() {
    return (int) ByteReader.fixedAt(bytes, hitLength(), Integer.BYTES);
  }

  int position() {
    return (int) ByteReader.fixedAt(bytes, hitLength() + Integer.BYTES, Integer.BYTES);
  }

  /** How many of the leading bytes are the hit's. */
  int hitLength() {
    return bytes.length - PLACE_BYTES;
  }

  boolean isSameHit(Sighting other) {
    return Arrays.equals(bytes, 0, hitLength(), other.bytes, 0, other.hitLength());
  }
}
