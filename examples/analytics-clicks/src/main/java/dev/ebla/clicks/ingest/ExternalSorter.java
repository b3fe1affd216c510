package dev.ebla.clicks.ingest;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import dev.ebla.clicks.ClicksException;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sorts byte strings in bounded memory, and can be read more than once. Sorted runs go to one
 * temporary file that is unlinked as it is opened, so a killed process leaves nothing behind.
 */
final class ExternalSorter implements Iterable<byte[]>, AutoCloseable {
  static final Comparator<byte[]> ORDER = Arrays::compareUnsigned;

  private static final int BYTES_PER_ARRAY = 24;
  private static final int READ_BYTES = 16 << 10;

  private record Run(long offset, int count) {}

  private final long memoryBytes;
  private final List<byte[]> held = new ArrayList<>();
  private final List<Run> runs = new ArrayList<>();
  private @Nullable FileChannel file;
  private long heldBytes;
  private long size;

  ExternalSorter(long memoryBytes) {
    this.memoryBytes = memoryBytes;
  }

  void add(byte[] item) {
    held.add(item);
    size++;
    heldBytes += item.length + BYTES_PER_ARRAY;
    if (heldBytes >= memoryBytes) {
      try {
        spill();
      } catch (IOException e) {
        throw failure(e);
      }
    }
  }

  long size() {
    return size;
  }

  @Override
  public Iterator<byte[]> iterator() {
    held.sort(ORDER);
    List<Iterator<byte[]>> sorted = new ArrayList<>(List.of(held.iterator()));
    if (file != null) {
      for (Run run : runs) {
        sorted.add(new RunReader(file, run));
      }
    }
    return Iterators.mergeSorted(sorted, ORDER);
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }

  private void spill() throws IOException {
    if (file == null) {
      file =
          FileChannel.open(Files.createTempFile("clicks", ".sort"), READ, WRITE, DELETE_ON_CLOSE);
    }
    held.sort(ORDER);
    runs.add(new Run(file.position(), held.size()));
    DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), 64 << 10));
    for (byte[] item : held) {
      out.writeInt(item.length);
      out.write(item);
    }
    out.flush();
    held.clear();
    heldBytes = 0;
  }

  private static ClicksException failure(IOException e) {
    return new ClicksException(
        "cannot sort the hits in %s (%s), so nothing was loaded; it needs as much room as the logs"
            .formatted(System.getProperty("java.io.tmpdir"), e.getMessage()),
        e);
  }

  private static final class RunReader extends AbstractIterator<byte[]> {
    private final FileChannel file;
    private ByteBuffer buffer = ByteBuffer.allocate(READ_BYTES).flip();
    private long offset;
    private int left;

    RunReader(FileChannel file, Run run) {
      this.file = file;
      this.offset = run.offset();
      this.left = run.count();
    }

    @Override
    protected byte @Nullable [] computeNext() {
      if (left-- == 0) {
        return endOfData();
      }
      try {
        byte[] item = new byte[atLeast(Integer.BYTES).getInt()];
        atLeast(item.length).get(item);
        return item;
      } catch (IOException e) {
        throw failure(e);
      }
    }

    private ByteBuffer atLeast(int bytes) throws IOException {
      if (buffer.remaining() < bytes) {
        buffer =
            bytes > buffer.capacity() ? ByteBuffer.allocate(bytes).put(buffer) : buffer.compact();
        while (buffer.position() < bytes) {
          int read = file.read(buffer, offset);
          if (read < 0) {
            throw new EOFException("a sorted run ends too soon");
          }
          offset += read;
        }
        buffer.flip();
      }
      return buffer;
    }
  }
}
