package dev.ebla.storage.commitlog;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The files of a live log that no writer uses any more, and their deletion. */
final class FinishedFiles {
  private final FileSystem fs;
  private final Path folder;
  private final Map<Path, Long> lastRecords = new ConcurrentHashMap<>();
  private long retired; // guarded by this

  FinishedFiles(FileSystem fs, Path folder) {
    this.fs = fs;
    this.folder = folder;
  }

  void add(LogFile file) {
    lastRecords.put(file.path, file.lastRecord());
  }

  long lastRecordBeyond(int files) {
    return lastRecords.values().stream()
        .sorted(Comparator.reverseOrder())
        .skip(files)
        .findFirst()
        .orElse(0L);
  }

  synchronized void retireThrough(long sequence) throws IOException {
    List<Path> done =
        lastRecords.entrySet().stream()
            .filter(file -> file.getValue() <= sequence)
            .map(Map.Entry::getKey)
            .toList();
    mark(done.stream().mapToLong(file -> lastRecords.getOrDefault(file, 0L)).max().orElse(0));
    for (Path file : done) {
      if (!fs.delete(file, false) && fs.exists(file)) {
        throw new IOException("cannot delete " + file);
      }
      lastRecords.remove(file);
    }
  }

  private void mark(long last) throws IOException {
    if (last > retired) {
      // Unlike create, this never makes a fenced folder again.
      fs.createFile(LogFormat.retiredMark(folder, last)).overwrite(true).build().close();
      fs.delete(LogFormat.retiredMark(folder, retired), false);
      retired = last;
    }
  }
}
