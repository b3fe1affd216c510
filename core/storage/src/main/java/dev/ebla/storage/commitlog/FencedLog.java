package dev.ebla.storage.commitlog;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * What a dead server's log holds.
 *
 * @param retired the records up to this one had been flushed
 */
public record FencedLog(Path folder, List<LogSegment> segments, long retired) {
  public static FencedLog list(FileSystem fs, Path folder) throws IOException {
    if (!fs.exists(folder)) {
      throw new DamagedLogException(folder, "is missing");
    }
    List<Path> files = LogFormat.files(fs, folder, LogFormat.RECORDS);
    List<LogSegment> segments = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      long until = i + 1 < files.size() ? LogFormat.sequenceOf(files.get(i + 1)) : LogSegment.OPEN;
      segments.add(new LogSegment(files.get(i), LogFormat.sequenceOf(files.get(i)), until));
    }
    long retired =
        LogFormat.files(fs, folder, LogFormat.RETIRED).stream()
            .mapToLong(LogFormat::sequenceOf)
            .max()
            .orElse(0);
    return new FencedLog(folder, segments, retired);
  }

  /** The segments that may have unflushed records above {@code floor}, oldest first. */
  public List<LogSegment> above(long floor) throws DamagedLogException {
    long needed = Math.max(floor, retired) + 1;
    if (!segments.isEmpty() && segments.get(0).first() > needed) {
      throw new DamagedLogException(folder, "lacks the file with record " + needed);
    }
    return segments.stream()
        .filter(segment -> segment.until() > Math.max(needed, segment.first()))
        .toList();
  }
}
