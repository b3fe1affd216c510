package dev.ebla.server.serving;

import dev.ebla.client.internal.Failures;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.storage.commitlog.CommitLog;
import dev.ebla.storage.commitlog.SortedLog;
import dev.ebla.storage.entry.RowEdit;
import dev.ebla.storage.memtable.Memtable;
import dev.ebla.storage.merge.Compactions;
import dev.ebla.storage.merge.TabletView;
import dev.ebla.storage.sstable.NewFile;
import dev.ebla.storage.sstable.SSTableStore;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A recovery of one row, in a scratch folder, when a server starts. It shows that the file system
 * can do all that a real one needs, and loads the classes for which that would wait for seconds.
 */
final class Rehearsal implements CommitLog.Listener {
  private static final TableSchema SCHEMA = TableSchema.builder().family("f").build();
  private static final Bytes ROW = Bytes.utf8("row");

  private final CompletableFuture<Long> synced = new CompletableFuture<>();

  private Rehearsal() {}

  static void run(FileSystem fs, Path scratch) throws IOException {
    new Rehearsal().writeLog(fs, scratch);
    Memtable replayed = new Memtable();
    try (SortedLog log = new SortedLog(fs, scratch);
        SSTableStore store = new SSTableStore(fs, scratch, 0)) {
      log.replay(0, RowRange.ALL, 0, record -> replayed.apply(record.edit()));
      SliceStack flushed =
          new SliceStack(
              Compactions.flush(store, SCHEMA, replayed, () -> new NewFile("row.sst", List.of())));
      if (new TabletView(SCHEMA, List.of(), flushed, store, 0)
          .get(ROW, Selection.NEWEST)
          .isEmpty()) {
        throw new IOException("a row that was synced in " + scratch + " cannot be read back");
      }
    }
    fs.delete(scratch, true);
  }

  @Override
  public void synced(long sequence) {
    synced.complete(sequence);
  }

  @Override
  public void failed(IOException cause) {
    synced.completeExceptionally(cause);
  }

  private void writeLog(FileSystem fs, Path scratch) throws IOException {
    RowMutation row = RowMutation.builder(ROW).set("f", "q", "v".repeat(1_000)).build();
    try (CommitLog log = CommitLog.create(fs, scratch, Long.MAX_VALUE, this::failed)) {
      log.append(0, 0, RowEdit.of(SCHEMA, row, 0), this);
      Failures.await(synced);
    }
  }
}
