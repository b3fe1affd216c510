package dev.ebla.storage.commitlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.storage.FileSystems;
import dev.ebla.storage.entry.RowEdit;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommitLogTest {
  private static final TableSchema SCHEMA = TableSchema.builder().family("f").build();
  private static final long ONE_FILE = Long.MAX_VALUE;
  private static final long FILE_PER_SYNC = 1;

  @TempDir java.nio.file.Path dir;
  private FileSystem fs;
  private Path folder;
  private volatile Thread lastWriter;
  private final CompletableFuture<IOException> failure = new CompletableFuture<>();

  @BeforeEach
  void openFileSystem() throws IOException {
    fs = FileSystems.open(dir.toUri(), new Configuration(false));
    folder = new Path(dir.resolve("log").toUri());
  }

  @AfterEach
  void closeFileSystem() throws IOException {
    fs.close();
  }

  @Test
  void appendsWaitForASyncAndShareIt() throws Exception {
    AtomicInteger syncs = new AtomicInteger();
    CountDownLatch started = new CountDownLatch(1);
    CountDownLatch allowed = new CountDownLatch(1);
    FileSystem slow =
        beforeEachSync(() -> {
          syncs.incrementAndGet();
          started.countDown();
          Uninterruptibles.awaitUninterruptibly(allowed);
        });
    try (CommitLog log = CommitLog.create(slow, folder, ONE_FILE, failure::complete)) {
      List<CompletableFuture<Long>> all = new ArrayList<>(List.of(append(log, 1)));
      started.await();
      for (int i = 2; i <= 100; i++) {
        all.add(append(log, i));
      }
      assertThat(all).noneMatch(CompletableFuture::isDone);
      allowed.countDown();
      assertThat(all.stream().map(CompletableFuture::join)).isEqualTo(numbers(1, 100));
    }
    // Two frames, and on a slow machine the second writer may repeat each.
    assertThat(syncs).hasValueBetween(2, 4);
    assertThat(replay(0)).isEqualTo(numbers(1, 100));
    assertThat(replay(60)).isEqualTo(numbers(61, 100));
  }

  @Test
  void theOtherWriterTakesOverFromOneThatHangs() throws Exception {
    // By thread, since a slow machine causes further swaps, and so further syncs.
    Set<Thread> toHang = ConcurrentHashMap.newKeySet();
    Map<Thread, Semaphore> releases = new ConcurrentHashMap<>();
    FileSystem hanging =
        beforeEachSync(() -> {
          if (toHang.remove(Thread.currentThread())) {
            releases.get(Thread.currentThread()).acquireUninterruptibly();
          }
        });
    try (CommitLog log = CommitLog.create(hanging, folder, ONE_FILE, failure::complete)) {
      append(log, 1).join();
      for (long first : List.of(2L, 5L)) {
        Semaphore release = releases.computeIfAbsent(lastWriter, writer -> new Semaphore(0));
        toHang.add(lastWriter);
        for (long i = first; i < first + 3; i++) {
          assertThat(append(log, i).join()).isEqualTo(i);
        }
        assertThat(replay(0)).isEqualTo(numbers(1, first + 2));
        release.release();
      }
      append(log, 8).join();
    }
    assertThat(FencedLog.list(fs, folder).segments())
        .extracting(LogSegment::first)
        .containsSubsequence(1L, 2L, 5L);
    assertThat(replay(0)).isEqualTo(numbers(1, 8));
  }

  @Test
  void patienceDoublesWithEachSwapAndReturnsWithCalm() {
    long least = Patience.LEAST_NANOS;
    Patience patience = new Patience();
    assertThat(patience.runsOut(0, least, 0)).isFalse();
    assertThat(patience.runsOut(0, least + 1, 1 << 20)).isFalse();
    assertThat(patience.runsOut(0, least + 1, 0)).isTrue();
    assertThat(patience.runsOut(2 * least, 4 * least, 0)).isFalse();
    assertThat(patience.runsOut(2 * least, 5 * least, 0)).isTrue();
    assertThat(patience.runsOut(500 * least, 501 * least + 1, 0)).isTrue();
  }

  @Test
  void aFailedSyncIsRepeatedInANewFile() throws IOException {
    AtomicInteger syncs = new AtomicInteger();
    FileSystem flaky =
        beforeEachSync(() -> {
          if (syncs.incrementAndGet() % 3 == 1) {
            throw new IOException("All datanodes are bad");
          }
        });
    try (CommitLog log = CommitLog.create(flaky, folder, ONE_FILE, failure::complete)) {
      for (long i = 1; i <= 6; i++) {
        assertThat(append(log, i).join()).isEqualTo(i);
      }
      assertThat(replay(0)).isEqualTo(numbers(1, 6));
      log.retireThrough(3);
    }
    assertThat(failure).isNotDone();
    assertThat(replay(0)).isEqualTo(numbers(4, 6));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 5_000, Long.MAX_VALUE})
  void aSortedLogGivesEachTabletItsOwnRowsInOrder(long runBytes) throws IOException {
    Random random = new Random(1);
    Map<Long, List<LogRecord>> written = new HashMap<>();
    try (CommitLog log = CommitLog.create(fs, folder, 20_000, failure::complete)) {
      for (long n = 1; n <= 2000; n++) {
        String row = String.valueOf((char) ('a' + random.nextInt(6)));
        String value = "v".repeat(random.nextInt(400));
        RowEdit edit = RowEdit.of(SCHEMA, RowMutation.builder(row).set("f", "q", value).build(), n);
        LogRecord record = new LogRecord(n, 255 + random.nextInt(2), n, edit);
        written.computeIfAbsent(record.tableId(), id -> new ArrayList<>()).add(record);
        CompletableFuture<Long> done = append(log, record);
        if (n % 100 == 0) {
          done.join();
        }
      }
    }
    for (LogSegment segment : FencedLog.list(fs, folder).above(0)) {
      SortedLog.sort(fs, segment, runBytes);
    }
    Bytes cut = Bytes.utf8("c");
    try (SortedLog log = new SortedLog(fs, folder)) {
      for (long table : written.keySet()) {
        for (RowRange rows : List.of(new RowRange(Bytes.EMPTY, cut), RowRange.from(cut))) {
          List<LogRecord> replayed = new ArrayList<>();
          log.replay(table, rows, 777, replayed::add);
          assertThat(byRow(replayed.stream()))
              .isEqualTo(
                  byRow(
                      written.get(table).stream()
                          .filter(r -> r.sequence() > 777 && rows.contains(r.edit().row()))));
        }
      }
    }
  }

  @Test
  void aDamagedSortedSegmentIsSortedAgain() throws IOException {
    write(3, ONE_FILE);
    replay(0);
    java.nio.file.Path sorted = java.nio.file.Path.of(file(1) + ".sorted");
    Files.write(sorted, new byte[(int) Files.size(sorted)]);

    assertThatThrownBy(() -> replay(RowRange.ALL, 0)).isExactlyInstanceOf(IOException.class);
    assertThat(replay(RowRange.ALL, 0)).isEqualTo(numbers(1, 3));
  }

  @Test
  void zerosFromASectorInsideTheChecksumAreACrash() throws IOException {
    int tested = 0;
    for (int length = 440; length < 500; length++) {
      fs.delete(folder, true);
      RowMutation row = RowMutation.builder("r").set("f", "q", "v".repeat(length)).build();
      try (CommitLog log = CommitLog.create(fs, folder, ONE_FILE, failure::complete)) {
        append(log, new LogRecord(1, 7, 1, RowEdit.of(SCHEMA, row, 1))).join();
      }
      byte[] whole = Files.readAllBytes(file(1));
      if (whole.length > 512 && whole.length < 512 + LogFormat.CRC_BYTES) {
        Files.write(file(1), Arrays.copyOf(Arrays.copyOf(whole, 512), whole.length));
        assertThat(replay(0)).isEmpty();
        tested++;
      }
    }
    assertThat(tested).isEqualTo(3);
  }

  @Test
  void twoFailedSyncsEndTheLog() throws IOException {
    FileSystem full =
        beforeEachSync(() -> {
          throw new IOException("No space left on device");
        });
    try (CommitLog log = CommitLog.create(full, folder, ONE_FILE, failure::complete)) {
      assertThatThrownBy(append(log, 1)::join).hasMessageContaining("No space left");
      assertThat(failure.join()).hasMessageContaining("No space left");
      assertThatThrownBy(() -> append(log, 2)).hasMessageContaining("No space left");
    }
  }

  @Test
  void aTailCutAtAnyByteLosesOnlyTheUnfinishedFrame() throws IOException {
    write(3, ONE_FILE);
    byte[] whole = Files.readAllBytes(file(1));
    int frame = whole.length / 3;
    for (int length = 0; length < whole.length; length++) {
      Files.write(file(1), Arrays.copyOf(whole, length));
      assertThat(replay(0)).as("cut at %d", length).isEqualTo(numbers(1, length / frame));
    }
  }

  @Test
  void aTailOfZerosIsACrash() throws IOException {
    write(3, ONE_FILE);
    byte[] whole = Files.readAllBytes(file(1));
    int lastFrame = whole.length / 3 * 2;
    for (int kept : new int[] {lastFrame, lastFrame + 5, lastFrame + LogFormat.HEADER_BYTES + 3}) {
      Files.write(file(1), Arrays.copyOf(Arrays.copyOf(whole, kept), whole.length + 100));
      assertThat(replay(0)).isEqualTo(numbers(1, 2));
    }
  }

  @Test
  void aChangeToAnyByteIsAnError() throws IOException {
    write(3, ONE_FILE);
    byte[] whole = Files.readAllBytes(file(1));
    for (int i = 0; i < whole.length; i++) {
      byte[] damaged = whole.clone();
      damaged[i] ^= 0x10;
      Files.write(file(1), damaged);
      assertDamaged(file(1).getFileName().toString());
    }
  }

  @Test
  void onlyTheLastFileMayBeTorn() throws IOException {
    write(3, FILE_PER_SYNC);
    Files.write(file(2), Arrays.copyOf(Files.readAllBytes(file(2)), 20));
    assertDamaged("the next file starts at 3");
    assertThat(replay(2)).containsExactly(3L);
  }

  @Test
  void aMissingFileOrFolderIsAnError() throws IOException {
    write(3, FILE_PER_SYNC);
    Files.delete(file(2));
    assertDamaged("the next file starts at 3");
    Files.delete(file(1));
    assertDamaged("lacks the file with record 1");
    fs.delete(folder, true);
    assertThatThrownBy(() -> FencedLog.list(fs, folder)).hasMessageContaining("is missing");
  }

  @Test
  void retiringDeletesWholeFilesOnly() throws IOException {
    CommitLog log = write(5, FILE_PER_SYNC);
    assertThat(log.lastRecordBeyond(2)).isEqualTo(3);
    log.retireThrough(1);
    log.retireThrough(3);
    assertThat(replay(0)).containsExactly(4L, 5L);
    assertThat(log.lastRecordBeyond(2)).isZero();
    assertThat(fs.globStatus(new Path(folder, "*.{log,retired}"))).hasSize(3);

    fs.delete(folder, true);
    write(5, ONE_FILE).retireThrough(4);
    assertThat(replay(0)).isEqualTo(numbers(1, 5));
  }

  @Test
  void aFencedLogCannotStartAFile() throws Exception {
    Path fenced = folder.suffix(".fenced");
    try (CommitLog log = CommitLog.create(fs, folder, FILE_PER_SYNC, failure::complete)) {
      append(log, 1).join();
      LogFence.fence(fs, folder, fenced, () -> {});
      LogFence.fence(fs, folder, fenced, () -> {});
      assertThatThrownBy(append(log, 2)::join).hasMessageContaining("cannot write the commit log");
    }
    assertThat(fs.exists(folder)).isFalse();
    folder = fenced;
    assertThat(replay(0)).containsExactly(1L);
  }

  private void assertDamaged(String problem) {
    assertThatThrownBy(() -> replay(0))
        .isInstanceOf(DamagedLogException.class)
        .hasMessageContaining(problem);
  }

  /** One record to a frame. */
  private CommitLog write(int records, long fileBytes) throws IOException {
    try (CommitLog log = CommitLog.create(fs, folder, fileBytes, failure::complete)) {
      for (int i = 1; i <= records; i++) {
        append(log, i).join();
      }
      return log;
    }
  }

  /** Sorts anew each time, since tests change the files. */
  private List<Long> replay(long floor) throws IOException {
    for (FileStatus sorted : fs.globStatus(new Path(folder, "*.sorted"))) {
      fs.delete(sorted.getPath(), false);
    }
    return replay(RowRange.ALL, floor);
  }

  private List<Long> replay(RowRange rows, long floor) throws IOException {
    List<Long> sequences = new ArrayList<>();
    try (SortedLog log = new SortedLog(fs, folder)) {
      log.replay(
          7,
          rows,
          floor,
          record -> {
            long n = record.sequence();
            assertThat(record).isEqualTo(new LogRecord(n, 7, 1000 + n, edit(n)));
            sequences.add(n);
          });
    }
    return sequences.stream().sorted().toList();
  }

  private java.nio.file.Path file(long serial) {
    return dir.resolve("log").resolve(LogFormat.records(folder, serial, serial).getName());
  }

  private FileSystem beforeEachSync(Closeable action) {
    return new FilterFileSystem(fs) {
      @Override
      public FSDataOutputStream createNonRecursive(
          Path file,
          FsPermission permission,
          EnumSet<CreateFlag> flags,
          int buffer,
          short replicas,
          long block,
          Progressable progress)
          throws IOException {
        return new FSDataOutputStream(
            super.createNonRecursive(file, permission, flags, buffer, replicas, block, progress),
            null) {
          @Override
          public void hsync() throws IOException {
            action.close();
            super.hsync();
          }
        };
      }
    };
  }

  private CompletableFuture<Long> append(CommitLog log, long n) throws IOException {
    return append(log, new LogRecord(n, 7, 1000 + n, edit(n)));
  }

  private static Map<Bytes, List<LogRecord>> byRow(Stream<LogRecord> records) {
    return records.collect(Collectors.groupingBy(record -> record.edit().row()));
  }

  private CompletableFuture<Long> append(CommitLog log, LogRecord record) throws IOException {
    CompletableFuture<Long> done = new CompletableFuture<>();
    log.append(
        record.tableId(),
        record.clockMicros(),
        record.edit(),
        new CommitLog.Listener() {
          @Override
          public void synced(long sequence) {
            lastWriter = Thread.currentThread();
            done.complete(sequence);
          }

          @Override
          public void failed(IOException cause) {
            done.completeExceptionally(cause);
          }
        });
    return done;
  }

  private static RowEdit edit(long n) {
    return RowEdit.of(SCHEMA, RowMutation.builder("row" + n).set("f", "q", "v" + n).build(), n);
  }

  private static List<Long> numbers(long first, long last) {
    return LongStream.rangeClosed(first, last).boxed().toList();
  }
}
