package dev.ebla.mapreduce;

import dev.ebla.model.Row;
import dev.ebla.model.RowChange;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/**
 * Counts what a record reader reads. File systems keep their statistics by thread, so what they
 * gain between {@link #start} and {@link #stop} leaves out the mapper's own files and other tasks.
 */
final class ReadMeter {
  private static final int RECORDS_PER_REPORT = 1024;

  private final TaskAttemptContext context;
  private final List<FileSystem.Statistics> fileSystems;
  private long records;
  private long rows;
  private long cells;
  private long bytes;
  private long localBytes;

  /** The file system must have been opened already. */
  @SuppressWarnings("deprecation") // Its replacement has no figures by thread.
  ReadMeter(TaskAttemptContext context) {
    this.context = context;
    this.fileSystems = FileSystem.getAllStatistics();
  }

  void start() {
    addThreadTotals(-1);
  }

  void stop() {
    addThreadTotals(1);
  }

  void count(RowChange record, boolean startsRow) {
    rows += startsRow ? 1 : 0;
    cells += cellsOf(record.before()) + cellsOf(record.after());
    if (++records % RECORDS_PER_REPORT == 0) {
      report();
    }
  }

  void report() {
    context.getCounter(EblaCounter.ROWS_READ).increment(rows);
    context.getCounter(EblaCounter.CELLS_READ).increment(cells);
    context.getCounter(EblaCounter.BYTES_READ).increment(bytes);
    context.getCounter(EblaCounter.BYTES_READ_LOCALLY).increment(localBytes);
    rows = 0;
    cells = 0;
    bytes = 0;
    localBytes = 0;
  }

  private void addThreadTotals(int sign) {
    for (FileSystem.Statistics fs : fileSystems) {
      FileSystem.Statistics.StatisticsData thread = fs.getThreadStatistics();
      long read = thread.getBytesRead();
      bytes += sign * read;
      localBytes += sign * ("file".equals(fs.getScheme()) ? read : thread.getBytesReadLocalHost());
    }
  }

  private static int cellsOf(@Nullable Row row) {
    return row == null ? 0 : row.cells().size();
  }
}
