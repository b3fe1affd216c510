package dev.ebla.batch.load;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.FileSystems;
import dev.ebla.storage.sstable.NewFile;
import dev.ebla.storage.sstable.SSTableSeries;
import dev.ebla.storage.sstable.SSTableStore;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** A private folder on a task's own disk, for sorted runs. */
final class Scratch implements Closeable {
  /** Runs are read once, whole and soon, so they are quick rather than small. */
  static final StorageOptions OPTIONS =
      StorageOptions.ROWS
          .withBlockBytes(512 << 10)
          .withCodec(StorageOptions.Codec.NONE)
          .withBloomFilter(StorageOptions.BloomFilter.NONE);

  final Path folder;
  final SSTableStore store;
  private int files;

  Scratch(Path parent, Configuration conf) throws IOException {
    folder = Files.createTempDirectory(parent, "ebla-sort-");
    store =
        new SSTableStore(
            FileSystems.shared(folder.toUri(), conf),
            new org.apache.hadoop.fs.Path(folder.toUri()),
            0);
  }

  SSTableSeries newRun(TableSchema schema, LocalityGroup group) {
    NewFile file = new NewFile("merged-" + files++ + ".sst", List.of());
    return new SSTableSeries(
        store,
        schema,
        new LocalityGroup(group.id(), group.name(), OPTIONS),
        row -> SSTableSeries.Target.single(file, false));
  }

  void delete(List<Slice> runs) throws IOException {
    for (Slice run : runs) {
      store.evict(run.file());
      Files.delete(folder.resolve(run.file()));
    }
  }

  @Override
  public void close() throws IOException {
    store.close();
    if (Files.exists(folder)) {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
