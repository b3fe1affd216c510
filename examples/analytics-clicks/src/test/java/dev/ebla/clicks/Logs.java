package dev.ebla.clicks;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ebla.clicks.log.AccessLog;
import dev.ebla.clicks.session.Hit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;

/** Access logs for tests. */
public final class Logs {
  /** Noon, UTC, on 1 March 2024. */
  public static final long NOON = 1_709_294_400;

  public static final Configuration HADOOP = new Configuration();

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("dd/MMM/yyyy:HH:mm:ss Z", Locale.ENGLISH)
          .withZone(ZoneOffset.ofHours(2));

  private Logs() {}

  public static String line(int visitor, long time, String path) {
    return "192.0.2.%d - - [%s] \"GET %s HTTP/1.1\" 200 %d \"-\" \"agent %d\""
        .formatted(
            visitor / 2,
            TIME.format(Instant.ofEpochSecond(time)),
            path,
            path.length(),
            visitor % 2);
  }

  /**
   * A few visitors on two sites over some days, with gaps on either side of the limit, doubled
   * lines, lines out of order, and a monitor whose one session lasts throughout.
   */
  public static List<String> random(Random random, int size) {
    List<String> lines = new ArrayList<>();
    long time = NOON;
    for (int i = 0; lines.size() < size; i++) {
      time += 600;
      lines.add("a.example:80 " + line(99, time, "/health"));
      String site = random.nextBoolean() ? "a.example:443 " : "b.example ";
      long jitter = random.nextInt(3) - 1 - 600L * random.nextInt(3);
      String line = site + line(random.nextInt(3), time + jitter, "/page/" + i);
      do {
        lines.add(line);
      } while (random.nextInt(8) == 0);
    }
    return lines;
  }

  public static AccessLog write(Path dir, List<String> lines) {
    try {
      return new AccessLog(Files.write(Files.createTempFile(dir, "access", ".log"), lines), null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static List<Hit> hits(AccessLog log) {
    List<Hit> hits = new ArrayList<>();
    log.read(HADOOP, hits::add, new Notes());
    return hits;
  }

  /** A public log that is kept outside the project. Skips the test where it is absent. */
  public static AccessLog real(String name) {
    Path file = Path.of("../../../shared/data/logs", name);
    assumeTrue(Files.exists(file), () -> file + " is absent");
    return new AccessLog(file, null);
  }
}
