package dev.ebla.clicks.ingest;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.io.Closer;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** All the sightings of some visitors: the buckets from {@code from} up to {@code to}. */
record Share(List<RunFile> files, int from, int to) implements Serializable {
  private static final int READ_BYTES = 32 << 10;

  interface Action {
    void accept(Sighting sighting) throws IOException;
  }

  /** At most {@code most} shares, and fewer if they would hold less than {@code smallest} bytes. */
  static List<Share> divide(List<RunFile> files, int most, long smallest) {
    long bytes = files.stream().mapToLong(RunFile::bytes).sum();
    int count = (int) Math.min(Math.min(most, RunFile.BUCKETS), 1 + bytes / smallest);
    return IntStream.range(0, count)
        .mapToObj(
            i -> new Share(files, i * RunFile.BUCKETS / count, (i + 1) * RunFile.BUCKETS / count))
        .toList();
  }

  /** Merges the runs. */
  void forEachInOrder(Configuration hadoop, DoubleConsumer done, Action action) throws IOException {
    try (Closer open = Closer.create()) {
      List<RunReader> runs = new ArrayList<>();
      double total = 0;
      for (RunFile file : files) {
        FSDataInputStream in =
            open.register(RunFile.fileSystem(file.file(), hadoop).open(new Path(file.file())));
        for (List<Long> starts : file.runs()) {
          runs.add(new RunReader(file.file(), in, starts.get(from), starts.get(to)));
          total += starts.get(to) - starts.get(from);
        }
      }
      Iterator<byte[]> merged = Iterators.mergeSorted(runs, Arrays::compareUnsigned);
      long read = 0;
      for (long count = 0; merged.hasNext(); count++) {
        if (count % 4096 == 0) {
          done.accept(read / total);
        }
        byte[] next = merged.next();
        read += Integer.BYTES + next.length;
        action.accept(new Sighting(next));
      }
    }
  }

  private static final class RunReader extends AbstractIterator<byte[]> {
    private final URI file;
    private final FSDataInputStream in;
    private final long end;
    private ByteBuffer buffer;
    private long offset;

    RunReader(URI file, FSDataInputStream in, long offset, long end) {
      this.file = file;
      this.in = in;
      this.offset = offset;
      this.end = end;
      this.buffer = ByteBuffer.allocate((int) Math.min(READ_BYTES, end - offset)).flip();
    }

    @Override
    protected byte @Nullable [] computeNext() {
      if (offset == end && !buffer.hasRemaining()) {
        return endOfData();
      }
      try {
        byte[] sighting = new byte[atLeast(Integer.BYTES).getInt()];
        atLeast(sighting.length).get(sighting);
        return sighting;
      } catch (IOException e) {
        throw RunFile.failure(file, e);
      }
    }

    private ByteBuffer atLeast(int bytes) throws IOException {
      if (buffer.remaining() < bytes) {
        buffer =
            bytes > buffer.capacity() ? ByteBuffer.allocate(bytes).put(buffer) : buffer.compact();
        int length = (int) Math.min(buffer.remaining(), end - offset);
        in.readFully(offset, buffer.array(), buffer.position(), length);
        offset += length;
        buffer.position(buffer.position() + length).flip();
      }
      return buffer;
    }
  }
}
