package dev.ebla.clicks.log;

import com.google.common.io.CountingInputStream;
import dev.ebla.clicks.ClicksException;
import dev.ebla.clicks.Progress;
import dev.ebla.clicks.session.Hit;
import dev.ebla.model.Bytes;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.file.DataFileConstants;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.jspecify.annotations.Nullable;

/**
 * An access log or an Avro file of click events, plain or gzipped. It is read once, so it may be a
 * pipe.
 *
 * @param file on this machine, or on any file system that Hadoop knows
 * @param site the site of every hit, or null to take it from each record
 */
public record AccessLog(URI file, @Nullable String site) implements Serializable {
  static final int MAX_SITE_LENGTH = 255;

  private static final int LINES_NAMED = 10;
  private static final int LINES_BEFORE_GIVING_UP = 10_000;
  private static final int EXCERPT_LENGTH = 60;
  private static final byte[] GZIP_MAGIC = {0x1F, (byte) 0x8B};

  public AccessLog {
    if (site != null && (site.isBlank() || site.length() > MAX_SITE_LENGTH)) {
      throw new ClicksException("a site's name takes 1 to " + MAX_SITE_LENGTH + " characters");
    }
  }

  /** Refuses a file that cannot be opened, so that a job fails before it starts anything. */
  public AccessLog(Path file, @Nullable String site) {
    this(file.toUri(), site);
    if (!Files.exists(file)) {
      throw new ClicksException(file + ": no such file; check the path");
    }
    if (Files.isDirectory(file)) {
      throw new ClicksException(file + " is a directory; name the logs in it");
    }
    if (!Files.isReadable(file)) {
      throw new ClicksException(file + ": permission denied; run as a user who may read it");
    }
  }

  /** The file as messages name it. */
  public String name() {
    return isLocal() ? Path.of(file).toString() : file.toString();
  }

  /**
   * Passes on every hit, in the file's order, and notes the records that are not hits. Throws
   * {@link ClicksException} if those are the majority, or if the file is damaged.
   *
   * @return the number of unreadable records
   */
  public long read(Configuration hadoop, Consumer<Hit> hits, Progress progress) {
    try (CountingInputStream raw = new CountingInputStream(open(hadoop));
        InputStream in = unzipped(raw)) {
      Records records =
          startsWith(in, DataFileConstants.MAGIC)
              ? new ClickEvents(in, site)
              : new LogLines(in, site);
      double size = size(hadoop);
      Runnable tick =
          () -> progress.advance(name(), size == 0 ? 0 : Math.min(1, raw.getCount() / size));
      return read(records, hits, tick, progress::note);
    } catch (IOException | AvroRuntimeException e) {
      throw new ClicksException(
          "cannot read %s (%s), so nothing was loaded; check the file"
              .formatted(name(), Objects.requireNonNullElse(e.getMessage(), "it ends too soon")),
          e);
    }
  }

  private long read(Records records, Consumer<Hit> hits, Runnable tick, Consumer<String> notes)
      throws IOException {
    List<String> named = new ArrayList<>();
    long readable = 0;
    long unreadable = 0;
    while ((readable > 0 || unreadable < LINES_BEFORE_GIVING_UP) && records.next()) {
      if ((readable + unreadable) % 4096 == 0) {
        tick.run();
      }
      try {
        hits.accept(records.hit());
        readable++;
      } catch (UnreadableLineException e) {
        if (++unreadable <= LINES_NAMED) {
          // Bytes escapes what is not printable, which keeps control codes off the terminal.
          Bytes excerpt = Bytes.utf8(records.start(EXCERPT_LENGTH));
          named.add(
              "%s:%d: unreadable %s, as %s: %s"
                  .formatted(name(), records.number(), records.noun(), e.getMessage(), excerpt));
        }
      }
    }
    if (unreadable > readable) {
      throw new ClicksException(
          "%s is not %s (%,d of %,d %ss unreadable), so nothing was loaded; see %s"
              .formatted(
                  name(),
                  records.kind(),
                  unreadable,
                  readable + unreadable,
                  records.noun(),
                  named.get(0)));
    }
    named.forEach(notes);
    if (unreadable > LINES_NAMED) {
      notes.accept(
          "%s: %,d more unreadable %ss"
              .formatted(name(), unreadable - LINES_NAMED, records.noun()));
    }
    return unreadable;
  }

  private boolean isLocal() {
    return "file".equals(file.getScheme());
  }

  /** Hadoop's local file system cannot read pipes, nor names that hold a colon. */
  private InputStream open(Configuration hadoop) throws IOException {
    return isLocal()
        ? new FileInputStream(name())
        : FileSystem.get(file, hadoop).open(new org.apache.hadoop.fs.Path(file));
  }

  private long size(Configuration hadoop) throws IOException {
    return isLocal()
        ? Files.size(Path.of(file))
        : FileSystem.get(file, hadoop).getFileStatus(new org.apache.hadoop.fs.Path(file)).getLen();
  }

  /**
   * Goes by the first bytes, since rotation and copying change names. The JDK's own gzip would
   * silently ignore whatever follows the last member.
   */
  private static InputStream unzipped(InputStream raw) throws IOException {
    InputStream in = new BufferedInputStream(raw);
    return startsWith(in, GZIP_MAGIC)
        ? new BufferedInputStream(
            GzipCompressorInputStream.builder()
                .setInputStream(in)
                .setDecompressConcatenated(true)
                .get())
        : in;
  }

  private static boolean startsWith(InputStream in, byte[] magic) throws IOException {
    in.mark(magic.length);
    byte[] first = in.readNBytes(magic.length);
    in.reset();
    return Arrays.equals(first, magic);
  }
}
