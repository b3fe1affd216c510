package dev.ebla.clicks.session;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A session's clicks in one cell.
 *
 * <pre>
 * byte     format version
 * bytes*   full chunks: each a varint length, then 256 KB or more of clicks in zlib form
 * byte     0
 * click*   the remaining clicks, see {@link ClickCodec}
 * </pre>
 *
 * A usual session has no full chunk, and stays plain because the SSTable compresses it better
 * together with its neighbours. Chunks let a monitor's session of millions of clicks fit a cell.
 */
public final class PackedClicks {
  private static final int VERSION = 1;
  private static final int CHUNK_BYTES = 256 << 10;

  private PackedClicks() {}

  /** Passes on the clicks of the session that starts at {@code start}, in time order. */
  public static void forEach(Bytes packed, long start, Consumer<Click> action) {
    ByteReader in = new ByteReader(packed.sharedArray());
    in.expectVersion("a session's list of clicks", VERSION);
    Click last = ClickCodec.blankAt(start);
    for (Bytes chunk = in.readBytes(); !chunk.isEmpty(); chunk = in.readBytes()) {
      last = readAll(new ByteReader(inflate(chunk)), last, action);
    }
    readAll(in, last, action);
  }

  private static Click readAll(ByteReader in, Click before, Consumer<Click> action) {
    Click click = before;
    while (in.remaining() > 0) {
      click = ClickCodec.read(in, click);
      action.accept(click);
    }
    return click;
  }

  private static byte[] inflate(Bytes chunk) {
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(chunk.sharedArray()))) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new CorruptDataException("a chunk of a session's clicks is damaged", e);
    }
  }

  private static Bytes deflate(byte[] clicks) {
    try (InputStream in = new DeflaterInputStream(new ByteArrayInputStream(clicks))) {
      return Bytes.wrap(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Packs clicks that come in time order. The first one's time is the session's start. */
  static final class Writer {
    private final ByteWriter chunks = new ByteWriter(1).writeByte(VERSION);
    private final ByteWriter rest = new ByteWriter(256);
    private @Nullable Click last;

    void add(Click click) {
      ClickCodec.write(rest, last == null ? ClickCodec.blankAt(click.time()) : last, click);
      last = click;
      if (rest.size() >= CHUNK_BYTES) {
        chunks.writeBytes(deflate(rest.toArray()));
        rest.truncate(0);
      }
    }

    int size() {
      return chunks.size() + 1 + rest.size();
    }

    Bytes toBytes() {
      ByteWriter out = new ByteWriter(size());
      out.writeRaw(chunks.array(), 0, chunks.size()).writeByte(0);
      return Bytes.wrap(out.writeRaw(rest.array(), 0, rest.size()).array());
    }
  }
}
