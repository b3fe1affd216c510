package dev.ebla.clicks.log;

import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;

import com.google.common.io.CountingInputStream;
import dev.ebla.clicks.ClicksException;
import dev.ebla.clicks.Progress;
import dev.ebla.clicks.session.Hit;
import dev.ebla.model.Bytes;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * An access log, plain or gzipped. It is read once, so it may be a pipe.
 *
 * @param site the site of every hit, or null to take it from each line
 */
public record AccessLog(Path file, @Nullable String site) {
  private static final int LINES_NAMED = 10;
  private static final int LINES_BEFORE_GIVING_UP = 10_000;
  private static final int EXCERPT_LENGTH = 60;
  private static final int MAX_SITE_LENGTH = 255;

  /** Refuses a file that cannot be opened, so that a job fails before it starts anything. */
  public AccessLog {
    if (!Files.exists(file)) {
      throw new ClicksException(file + ": no such file; check the path");
    }
    if (Files.isDirectory(file)) {
      throw new ClicksException(file + " is a directory; name the logs in it");
    }
    if (!Files.isReadable(file)) {
      throw new ClicksException(file + ": permission denied; run as a user who may read it");
    }
    if (site != null && (site.isBlank() || site.length() > MAX_SITE_LENGTH)) {
      throw new ClicksException("a site's name takes 1 to " + MAX_SITE_LENGTH + " characters");
    }
  }

  /**
   * Passes on every hit, in the file's order, and notes the lines that are not hits. Throws {@link
   * ClicksException} if those are the majority, or if the file is damaged.
   *
   * @return the number of unreadable lines
   */
  public long read(Consumer<Hit> hits, Progress progress) {
    String stage = "Reading " + file.getFileName();
    LogParser parser = new LogParser(site);
    List<String> named = new ArrayList<>();
    long readable = 0;
    long unreadable = 0;
    try (CountingInputStream raw = new CountingInputStream(new FileInputStream(file.toFile()));
        Reader text = decode(raw)) {
      double size = Files.size(file);
      LineReader lines = new LineReader(text);
      while ((readable > 0 || unreadable < LINES_BEFORE_GIVING_UP) && lines.next()) {
        if ((readable + unreadable) % 4096 == 0) {
          progress.advance(stage, size == 0 ? 0 : Math.min(1, raw.getCount() / size));
        }
        try {
          hits.accept(parser.parse(lines.text(), lines.ended()));
          readable++;
        } catch (UnreadableLineException e) {
          if (++unreadable <= LINES_NAMED) {
            // Bytes escapes what is not printable, which keeps control codes off the terminal.
            Bytes excerpt = Bytes.utf8(lines.start(EXCERPT_LENGTH));
            named.add(
                "%s:%d: unreadable line, as %s: %s"
                    .formatted(file, lines.number(), e.getMessage(), excerpt));
          }
        }
      }
    } catch (IOException e) {
      throw new ClicksException(
          "cannot read %s (%s), so nothing was loaded; check that the file is whole"
              .formatted(file, Objects.requireNonNullElse(e.getMessage(), "it ends too soon")),
          e);
    }
    if (unreadable > readable) {
      throw new ClicksException(
          ("%s is not an access log in the Common or Combined format (%,d of %,d lines unreadable),"
                  + " so nothing was loaded; see %s")
              .formatted(file, unreadable, readable + unreadable, named.get(0)));
    }
    named.forEach(progress::note);
    if (unreadable > LINES_NAMED) {
      progress.note("%s: %,d more unreadable lines".formatted(file, unreadable - LINES_NAMED));
    }
    return unreadable;
  }

  /** Knows gzip by its first bytes, since rotation and copying change names. */
  private static Reader decode(InputStream raw) throws IOException {
    InputStream in = new BufferedInputStream(raw);
    in.mark(2);
    boolean gzip = (in.read() | (in.read() << 8)) == GZIPInputStream.GZIP_MAGIC;
    in.reset();
    BOMInputStream text =
        BOMInputStream.builder()
            .setInputStream(gzip ? new GZIPInputStream(in, 64 << 10) : in)
            .setByteOrderMarks(UTF_16LE, UTF_16BE)
            .get();
    return new InputStreamReader(
        text, Objects.requireNonNullElse(text.getBOMCharsetName(), "UTF-8"));
  }
}
