package dev.ebla.storage.sstable;

import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.CorruptDataException;
import dev.ebla.storage.encoding.Frames;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** An open file and its index. Any number of threads may read it. */
final class SSTable implements Closeable {
  private static final AtomicLong IDS = new AtomicLong();

  /** Stands for this file in cache keys, without keeping its index alive. */
  final long id = IDS.incrementAndGet();

  final Index index;
  final long length;

  private final Path path;
  private final FSDataInputStream in;

  private SSTable(Path path, long length, FSDataInputStream in) throws IOException {
    this.path = path;
    this.length = length;
    this.in = in;
    byte[] footer = read(new Extent(length - Footer.BYTES, Footer.BYTES));
    ByteReader payload = payloadOf(read(decode(() -> Footer.read(footer))));
    this.index = decode(() -> Index.readFrom(payload));
  }

  static SSTable open(FileSystem fs, Path path, long length) throws IOException {
    FSDataInputStream in = fs.open(path);
    try {
      return new SSTable(path, length, in);
    } catch (IOException | RuntimeException e) {
      in.close();
      throw e;
    }
  }

  byte[] read(Extent extent) throws IOException {
    if (extent.offset() < 0 || extent.length() < 0 || extent.end() > length) {
      throw damaged(new CorruptDataException("it refers to bytes that it does not have"));
    }
    byte[] bytes = new byte[extent.length()];
    try {
      in.readFully(extent.offset(), bytes);
    } catch (EOFException e) {
      throw damaged(new CorruptDataException("it is shorter than its " + length + " bytes", e));
    }
    return bytes;
  }

  ByteReader payloadOf(byte[] frame) throws IOException {
    return decode(() -> Frames.read(frame, 0, frame.length));
  }

  /** Runs a decoder, and reports its failure as damage to this file. */
  <T> T decode(Supplier<T> decoder) throws IOException {
    try {
      return decoder.get();
    } catch (RuntimeException e) {
      throw damaged(e);
    }
  }

  private IOException damaged(RuntimeException cause) {
    return new IOException("SSTable " + path + " cannot be read: " + cause.getMessage(), cause);
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
