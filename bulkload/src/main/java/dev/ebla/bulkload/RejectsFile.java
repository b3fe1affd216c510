package dev.ebla.bulkload;

import dev.ebla.batch.load.LoadPlan;
import dev.ebla.bulkload.input.InputFiles;
import dev.ebla.storage.FileSystems;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collection;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The file of a load's bad records. Tasks write their parts beside the staged SSTables. */
final class RejectsFile implements Closeable {
  private final Path file;
  private final FileSystem fs;
  private final FileSystem staging;
  private final Path folder;

  RejectsFile(Path file, LoadPlan plan, Configuration conf) throws IOException {
    this.file = InputFiles.qualify(file, conf);
    fs = InputFiles.fileSystemOf(file, conf);
    staging = FileSystems.shared(plan.root(), conf);
    folder = new Path(plan.stagingPath(), "rejects");
    // A file that cannot be written is better found before the load than after.
    write(List.of());
  }

  Path folder() {
    return folder;
  }

  void write(Collection<Path> parts) throws IOException {
    try (OutputStream out = fs.create(file, true)) {
      for (Path part : parts) {
        try (InputStream in = staging.open(part)) {
          in.transferTo(out);
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    staging.delete(folder, true);
  }
}
