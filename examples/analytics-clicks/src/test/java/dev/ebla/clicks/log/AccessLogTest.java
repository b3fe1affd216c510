package dev.ebla.clicks.log;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.clicks.ClicksException;
import dev.ebla.clicks.Logs;
import dev.ebla.clicks.Notes;
import dev.ebla.clicks.session.Hit;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessLogTest {
  private final List<String> lines = Logs.random(new Random(1), 2000);
  private final Notes notes = new Notes();
  @TempDir Path dir;

  @Test
  void readsALogHoweverItWasSaved() throws IOException {
    List<Hit> clean = Logs.hits(Logs.write(dir, lines));
    assertThat(clean).hasSameSizeAs(lines);
    String text = String.join("\n", lines) + "\n";
    for (byte[] saved :
        List.of(
            text.strip().getBytes(UTF_8),
            text.replace("\n", "\r\n").getBytes(UTF_8),
            text.replace("\n", "\r").getBytes(UTF_8),
            text.replace("\n", " \t\n\n \n").getBytes(UTF_8),
            ("\uFEFF" + text.replace("\n", "\n\uFEFF")).getBytes(UTF_8),
            ("\uFEFF" + text).getBytes(UTF_16LE),
            ("\0".repeat(500_000) + text).getBytes(UTF_8),
            gzip(text),
            gzip("\uFEFF" + text.substring(0, 999), text.substring(999)))) {
      List<Hit> hits = new ArrayList<>();
      assertThat(log(saved).read(Logs.HADOOP, hits::add, notes)).isZero();
      assertThat(hits).isEqualTo(clean);
    }
  }

  @Test
  void namesTheFirstUnreadableLinesAndCountsTheRest() throws IOException {
    lines.addAll(1, List.of("", "x".repeat(1 << 20), "\u001b[2J"));
    lines.addAll(Collections.nCopies(20, "junk"));
    AccessLog log = log(String.join("\r\n", lines).getBytes(UTF_8));

    assertThat(log.read(Logs.HADOOP, hit -> {}, notes)).isEqualTo(22);
    assertThat(notes.lines()).hasSize(11);
    assertThat(notes.lines().get(0)).startsWith(log.name() + ":3: ").contains("longer than");
    assertThat(notes.lines().get(1)).startsWith(log.name() + ":4: ").endsWith("\\x1B[2J");
    assertThat(notes.lines().get(10)).isEqualTo(log.name() + ": 12 more unreadable lines");
  }

  @Test
  void leavesOutALastLineThatIsStillBeingWritten() throws IOException {
    String second = lines.get(1);
    for (int length = 1; length < second.length(); length++) {
      AccessLog log = log((lines.get(0) + "\n" + second.substring(0, length)).getBytes(UTF_8));
      assertThat(log.read(Logs.HADOOP, hit -> {}, notes)).as("cut at %d", length).isEqualTo(1);
    }
  }

  @Test
  void refusesAFileThatIsMostlyUnreadable() {
    AccessLog log = Logs.write(dir, List.of(lines.get(0), "a,b", "1,2"));
    assertThatThrownBy(() -> Logs.hits(log))
        .isInstanceOf(ClicksException.class)
        .hasMessageContainingAll("2 of 3 lines", log.name() + ":2: ");
  }

  @Test
  void refusesATruncatedGzipFile() throws IOException {
    byte[] whole = gzip(String.join("\n", lines));
    for (int length : List.of(5, whole.length / 2, whole.length - 3)) {
      AccessLog log = log(Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> Logs.hits(log))
          .isInstanceOf(ClicksException.class)
          .hasMessageStartingWith("cannot read " + log.name());
    }
  }

  @Test
  void refusesLinesAfterTheEndOfAGzipFile() throws IOException {
    AccessLog log = log(gzip(lines.get(0) + "\n"));
    Files.write(Path.of(log.file()), lines, StandardOpenOption.APPEND);

    assertThatThrownBy(() -> Logs.hits(log)).hasMessageStartingWith("cannot read " + log.name());
  }

  @Test
  void skipsALastLineThatIsCutInsideItsExtraFields() throws IOException {
    String line = lines.get(0) + " \"203.0.113.9\" ua=\"a b\"";
    for (int length = lines.get(0).length(); length <= line.length(); length++) {
      String last = line.substring(0, length);
      if (!last.matches(".* (u|ua|ua=)")) {
        assertThat(Logs.hits(log((line + "\n" + last).getBytes(UTF_8))))
            .as(last)
            .hasSize(last.equals(line) ? 2 : 1);
      }
    }
  }

  @Test
  void anEmptyLogHasNoHitsAndAMissingOneIsAnError() throws IOException {
    assertThat(Logs.hits(log(new byte[0]))).isEmpty();
    assertThatThrownBy(() -> new AccessLog(dir.resolve("absent"), null))
        .hasMessageContaining("absent: no such file");
    assertThatThrownBy(() -> new AccessLog(dir, null)).hasMessageContaining("is a directory");
  }

  /** The first three totals are GoAccess 1.7's, and the others awk's. */
  @ParameterizedTest
  @CsvSource({
    "company-week.log, 12893, 108170838, 0",
    "blog-2015.log, 10000, 2747282740, 0",
    "trailing-spaces.log, 129, 12187550, 0",
    "common-format.log, 200, 79959, 0",
    "vhost.log, 6, 3517, 1",
    "ipv6.log, 5, 2602, 0"
  })
  void agreesWithOtherToolsOnRealLogs(String name, int count, long bytes, long unreadable) {
    List<Hit> hits = new ArrayList<>();
    assertThat(Logs.real(name).read(Logs.HADOOP, hits::add, notes)).isEqualTo(unreadable);
    assertThat(hits).hasSize(count);
    assertThat(hits.stream().mapToLong(hit -> hit.click().bytes()).sum()).isEqualTo(bytes);
  }

  private AccessLog log(byte[] content) throws IOException {
    return new AccessLog(Files.write(dir.resolve("access.log"), content), null);
  }

  private static byte[] gzip(String... members) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String member : members) {
      try (OutputStream out = new GZIPOutputStream(bytes)) {
        out.write(member.getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }
}
