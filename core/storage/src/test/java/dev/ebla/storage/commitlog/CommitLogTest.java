package dev.ebla.storage.commitlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.model.RowMutation;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.storage.FileSystems;
import dev.ebla.storage.entry.RowEdit;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitLogTest {
  private static final TableSchema SCHEMA = TableSchema.builder().family("f").build();
  private static final long ONE_FILE = Long.MAX_VALUE;
  private static final long FILE_PER_SYNC = 1;

  @TempDir java.nio.file.Path dir;
  private FileSystem fs;
  private Path folder;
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
    Semaphore started = new Semaphore(0);
    Semaphore allowed = new Semaphore(0);
    FileSystem slow =
        beforeEachSync(
            () -> {
              started.release();
              allowed.acquireUninterruptibly();
            });
    try (CommitLog log = CommitLog.create(slow, folder, ONE_FILE, failure::complete)) {
      CompletableFuture<Long> first = append(log, 1);
      started.acquire();
      List<CompletableFuture<Long>> rest = new ArrayList<>();
      for (int i = 2; i <= 100; i++) {
        rest.add(append(log, i));
      }
      assertThat(first).isNotDone();

      allowed.release();
      started.acquire();
      assertThat(first).isCompletedWithValue(1L);
      assertThat(rest).noneMatch(CompletableFuture::isDone);

      allowed.release();
      assertThat(rest.stream().map(CompletableFuture::join)).isEqualTo(numbers(2, 100));
    }
    assertThat(replay(0)).isEqualTo(numbers(1, 100));
    assertThat(replay(60)).isEqualTo(numbers(61, 100));
  }

  @Test
  void aFailedSyncEndsTheLog() throws IOException {
    FileSystem full =
        beforeEachSync(
            () -> {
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
    assertDamaged("is missing");
  }

  @Test
  void retiringDeletesWholeFilesOnly() throws IOException {
    CommitLog log = write(5, FILE_PER_SYNC);
    assertThat(log.lastRecordBeyond(2)).isEqualTo(3);
    log.retireThrough(1);
    log.retireThrough(3);
    assertThat(replay(0)).containsExactly(4L, 5L);
    assertThat(log.lastRecordBeyond(2)).isZero();
    assertThat(fs.listStatus(folder)).hasSize(3);

    fs.delete(folder, true);
    write(5, ONE_FILE).retireThrough(4);
    assertThat(replay(0)).isEqualTo(numbers(1, 5));
  }

  @Test
  void aFencedLogCannotStartAFile() throws Exception {
    Path fenced = folder.suffix(".fenced");
    try (CommitLog log = CommitLog.create(fs, folder, FILE_PER_SYNC, failure::complete)) {
      append(log, 1).join();
      LogFence.fence(fs, folder, fenced);
      LogFence.fence(fs, folder, fenced);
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

  private List<Long> replay(long floor) throws IOException {
    List<Long> sequences = new ArrayList<>();
    LogReader.replay(
        fs,
        folder,
        floor,
        record -> {
          long n = record.sequence();
          assertThat(record).isEqualTo(new LogRecord(n, 7, 1000 + n, edit(n)));
          sequences.add(n);
        });
    return sequences;
  }

  private java.nio.file.Path file(long firstSequence) {
    return dir.resolve("log")
        .resolve(LogFormat.file(folder, firstSequence, LogFormat.RECORDS).getName());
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

  private static CompletableFuture<Long> append(CommitLog log, long n) throws IOException {
    CompletableFuture<Long> done = new CompletableFuture<>();
    log.append(
        7,
        1000 + n,
        edit(n),
        new CommitLog.Listener() {
          @Override
          public void synced(long sequence) {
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
