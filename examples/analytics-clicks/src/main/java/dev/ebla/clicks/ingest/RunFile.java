package dev.ebla.clicks.ingest;

import dev.ebla.clicks.ClicksException;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * One task's sightings, as sorted runs in a scratch file: each a 4-byte length and its bytes.
 * Sightings start with their visitor's id, whose top bits are the bucket. So a later task can read
 * some visitors' hits from every file, as often as it likes, with no shuffle.
 *
 * @param runs for each run, the offset of each bucket and of the run's end
 */
record RunFile(URI file, List<List<Long>> runs, long sightings) implements Serializable {
  static final int BUCKETS = 64;

  long bytes() {
    return runs.isEmpty() ? 0 : runs.getLast().get(BUCKETS);
  }

  /** The local file system's checksums would open two files again for each read. */
  static FileSystem fileSystem(URI file, Configuration hadoop) throws IOException {
    FileSystem fs = FileSystem.get(file, hadoop);
    return fs instanceof ChecksumFileSystem local ? local.getRawFileSystem() : fs;
  }

  static ClicksException failure(URI file, IOException e) {
    return new ClicksException(
        "cannot sort the hits in %s (%s), so nothing was loaded; it needs as much room as the logs"
            .formatted(file, e.getMessage()),
        e);
  }

  /** Sorts in bounded memory. */
  static final class Writer implements Closeable {
    private static final int BYTES_PER_ARRAY = 24;

    private final URI file;
    private final DataOutputStream out;
    private final long memoryBytes;
    private final List<byte[]> held = new ArrayList<>();
    private final List<List<Long>> runs = new ArrayList<>();
    private long heldBytes;
    private long offset;
    private long sightings;

    Writer(URI folder, Configuration hadoop, long memoryBytes) throws IOException {
      Path path = new Path(new Path(folder), UUID.randomUUID() + ".hits");
      this.file = path.toUri();
      this.memoryBytes = memoryBytes;
      this.out =
          new DataOutputStream(
              new BufferedOutputStream(fileSystem(file, hadoop).create(path), 64 << 10));
    }

    void add(Sighting sighting) {
      held.add(sighting.bytes());
      sightings++;
      heldBytes += sighting.bytes().length + BYTES_PER_ARRAY;
      if (heldBytes >= memoryBytes) {
        spill();
      }
    }

    long sightings() {
      return sightings;
    }

    /** The file can be read once this is closed too. */
    RunFile finish() {
      if (!held.isEmpty()) {
        spill();
      }
      return new RunFile(file, List.copyOf(runs), sightings);
    }

    @Override
    public void close() throws IOException {
      out.close();
    }

    private void spill() {
      held.sort(Arrays::compareUnsigned);
      List<Long> starts = new ArrayList<>();
      try {
        for (byte[] sighting : held) {
          while (starts.size() <= Byte.toUnsignedInt(sighting[0]) * BUCKETS / 256) {
            starts.add(offset);
          }
          out.writeInt(sighting.length);
          out.write(sighting);
          offset += Integer.BYTES + sighting.length;
        }
      } catch (IOException e) {
        throw failure(file, e);
      }
      while (starts.size() <= BUCKETS) {
        starts.add(offset);
      }
      runs.add(starts);
      held.clear();
      heldBytes = 0;
    }
  }
}
