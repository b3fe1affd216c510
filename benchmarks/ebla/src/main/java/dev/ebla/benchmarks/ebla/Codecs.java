package dev.ebla.benchmarks.ebla;

import dev.ebla.benchmarks.input.WebPages;
import dev.ebla.benchmarks.trial.Measurement.Unit;
import dev.ebla.benchmarks.trial.Timer;
import dev.ebla.benchmarks.trial.Trial;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.FileSystems;
import dev.ebla.storage.entry.ColumnFilter;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.entry.LayerCursor;
import dev.ebla.storage.sstable.NewFile;
import dev.ebla.storage.sstable.SSTableSeries;
import dev.ebla.storage.sstable.SSTableStore;
import dev.ebla.storage.sstable.SSTableWriter;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Writes and reads one SSTable of versioned web pages with each codec, on one thread. */
final class Codecs {
  private static final int USUAL_PAGES = 5_000;
  private static final List<Integer> BLOCK_KILOBYTES = List.of(64, 1024);
  private static final TableSchema SCHEMA = TableSchema.builder().family("contents").build();
  private static final String FILE = "pages.sst";

  private final Trial trial;
  private final List<Page> pages = new ArrayList<>();
  private final double megabytes;

  private record Page(Bytes key, List<Entry> versions) {}

  Codecs(Trial trial) {
    this.trial = trial;
    int family = SCHEMA.families().get(0).id();
    long bytes = 0;
    for (WebPages.Page page : WebPages.generate(trial.effort().rowsOr(USUAL_PAGES))) {
      List<Entry> versions = new ArrayList<>();
      for (String html : page.versions()) {
        Bytes value = Bytes.utf8(html);
        versions.add(Entry.put(family, Bytes.EMPTY, WebPages.VERSIONS - versions.size(), value));
        bytes += value.size();
      }
      pages.add(new Page(Bytes.utf8(page.key()), versions));
    }
    this.megabytes = bytes / 1e6;
  }

  void run() throws IOException {
    URI folder = java.nio.file.Path.of("").toAbsolutePath().toUri();
    try (FileSystem fs = FileSystems.open(folder, new Configuration())) {
      for (int kilobytes : BLOCK_KILOBYTES) {
        for (StorageOptions.Codec codec : StorageOptions.Codec.values()) {
          measure(
              fs,
              new Path(folder),
              StorageOptions.ROWS.withBlockBytes(kilobytes << 10).withCodec(codec));
        }
      }
    }
  }

  /** The first round is the warm-up. */
  private void measure(FileSystem fs, Path folder, StorageOptions options) throws IOException {
    List<Double> writes = new ArrayList<>();
    List<Double> reads = new ArrayList<>();
    double ratio = 0;
    while (writes.size() <= trial.effort().rounds()) {
      try (SSTableStore store = new SSTableStore(fs, folder, 0)) {
        Timer writing = Timer.start();
        Slice slice = write(store, options);
        writes.add(megabytes / writing.seconds());
        Timer reading = Timer.start();
        read(store, slice);
        reads.add(megabytes / reading.seconds());
        ratio = megabytes * 1e6 / slice.fileBytes();
      }
      fs.delete(new Path(folder, FILE), false);
    }
    String section =
        String.format(Locale.ROOT, "codecs, %,d web pages in %.0f MB", pages.size(), megabytes);
    String variant = options.codec() + ", blocks of " + (options.blockBytes() >> 10) + " KB";
    trial.report(section, variant, "Compression", Unit.TIMES, List.of(ratio));
    trial.report(
        section, variant, "Write", Unit.MEGABYTES_A_SECOND, writes.subList(1, writes.size()));
    trial.report(section, variant, "Read", Unit.MEGABYTES_A_SECOND, reads.subList(1, reads.size()));
  }

  private Slice write(SSTableStore store, StorageOptions options) throws IOException {
    LocalityGroup usual = SCHEMA.groups().get(0);
    LocalityGroup group = new LocalityGroup(usual.id(), usual.name(), options);
    SSTableSeries.Target file = SSTableSeries.Target.single(new NewFile(FILE, List.of()), false);
    try (SSTableSeries output = new SSTableSeries(store, SCHEMA, group, row -> file)) {
      for (Page page : pages) {
        SSTableWriter writer = output.writerFor(page.key());
        writer.startRow(page.key());
        for (Entry version : page.versions()) {
          writer.add(version);
        }
      }
      return output.finish().get(0);
    }
  }

  private void read(SSTableStore store, Slice slice) throws IOException {
    LayerCursor cursor = store.cursor(slice, ColumnFilter.ofGroup(SCHEMA, slice.groupId()));
    cursor.seek(RowRange.ALL);
    for (Page page : pages) {
      for (Entry version : page.versions()) {
        if (!version.equals(cursor.nextEntry())) {
          throw new IllegalStateException("page " + page.key() + " was read wrongly");
        }
      }
      cursor.nextRow();
    }
  }
}
