package dev.ebla.clicks.session;

import static dev.ebla.clicks.session.Click.ABSENT;

import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;

/**
 * One click, written as its difference from the click before it. Most fields stay the same through
 * a session, and then take one bit.
 *
 * <pre>
 * varint   seconds since the click before
 * byte     which fields differ from that click's, from bit 0:
 *          request, status, referrer, zone, host, ident, user, extra
 * varint   bytes served
 * ...      the fields that differ, in that order: strings, and signed varints for the numbers
 * </pre>
 */
public final class ClickCodec {
  private static final int REQUEST = 1;
  private static final int STATUS = 1 << 1;
  private static final int REFERRER = 1 << 2;
  private static final int ZONE = 1 << 3;
  private static final int HOST = 1 << 4;
  private static final int IDENT = 1 << 5;
  private static final int USER = 1 << 6;
  private static final int EXTRA = 1 << 7;

  private ClickCodec() {}

  /** Stands before the first click, whose time is kept elsewhere. */
  public static Click blankAt(long time) {
    return new Click(time, 0, ABSENT, 200, 0, ABSENT, ABSENT, ABSENT, ABSENT, ABSENT);
  }

  public static void write(ByteWriter out, Click before, Click click) {
    int flagsAt = out.writeVarint(click.time() - before.time()).extend(1);
    out.writeVarint(click.bytes());
    int flags =
        write(out, REQUEST, before.request(), click.request())
            | write(out, STATUS, before.status(), click.status())
            | write(out, REFERRER, before.referrer(), click.referrer())
            | write(out, ZONE, before.zone(), click.zone())
            | write(out, HOST, before.host(), click.host())
            | write(out, IDENT, before.ident(), click.ident())
            | write(out, USER, before.user(), click.user())
            | write(out, EXTRA, before.extra(), click.extra());
    out.array()[flagsAt] = (byte) flags;
  }

  public static Click read(ByteReader in, Click before) {
    long time = before.time() + in.readVarint();
    int flags = in.readByte();
    long bytes = in.readVarint();
    String request = read(in, flags & REQUEST, before.request());
    int status = read(in, flags & STATUS, before.status());
    String referrer = read(in, flags & REFERRER, before.referrer());
    int zone = read(in, flags & ZONE, before.zone());
    String host = read(in, flags & HOST, before.host());
    String ident = read(in, flags & IDENT, before.ident());
    String user = read(in, flags & USER, before.user());
    String extra = read(in, flags & EXTRA, before.extra());
    return new Click(time, zone, request, status, bytes, referrer, host, ident, user, extra);
  }

  private static int write(ByteWriter out, int flag, String before, String value) {
    if (value.equals(before)) {
      return 0;
    }
    out.writeString(value);
    return flag;
  }

  private static int write(ByteWriter out, int flag, int before, int value) {
    if (value == before) {
      return 0;
    }
    out.writeSigned(value);
    return flag;
  }

  private static String read(ByteReader in, int flag, String before) {
    return flag == 0 ? before : in.readString();
  }

  private static int read(ByteReader in, int flag, int before) {
    return flag == 0 ? before : (int) in.readSigned();
  }
}
