package dev.ebla.bulkload;

import dev.ebla.batch.read.Snapshot;
import dev.ebla.batch.read.Split;
import dev.ebla.batch.read.SplitReader;
import dev.ebla.bulkload.engine.Stages;
import dev.ebla.bulkload.export.AvroExport;
import dev.ebla.bulkload.export.CsvExport;
import dev.ebla.bulkload.export.JsonExport;
import dev.ebla.bulkload.export.ParquetExport;
import dev.ebla.bulkload.export.RecordWriter;
import dev.ebla.bulkload.input.Format;
import dev.ebla.bulkload.input.InputFile;
import dev.ebla.bulkload.input.InputFiles;
import dev.ebla.bulkload.input.Meter;
import dev.ebla.bulkload.input.Origin;
import dev.ebla.bulkload.input.Packing;
import dev.ebla.bulkload.text.SchemaNote;
import dev.ebla.bulkload.value.BadValueException;
import dev.ebla.client.EblaClient;
import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.storage.vector.Batch;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Writes one snapshot of a table as one file, in key order. The file appears whole or not at all.
 *
 * <pre>{@code
 * long rows = TableExport.to(new Path("visits.parquet"), conf).run(client, "visits");
 * }</pre>
 */
public final class TableExport {
  private static final long SPLIT_BYTES = 16 << 20;

  /** A wider row is read in parts. */
  private static final int CELLS_AT_ONCE = 1024;

  private final Path file;
  private final Configuration conf;
  private final Format format;
  private RowSet rows = RowSet.ALL;
  private boolean cells;
  private boolean overwrite;
  private boolean guard = true;
  private Stages stages = new LoadListener() {};

  private TableExport(Path file, Configuration conf, Format format) {
    this.file = file;
    this.conf = conf;
    this.format = format;
  }

  /** The extension names the format. Text may also end in .gz or .zst. */
  public static TableExport to(Path file, Configuration conf) throws IOException {
    Format format =
        Format.ofName(file.getName())
            .filter(named -> named.isText() || Packing.of(file.getName()) == Packing.NONE)
            .orElseThrow(() ->
                new IllegalArgumentException(
                    "the name '%s' tells no format; end it with .parquet, .avro, .csv, .tsv or .jsonl, and text if you like with .gz or .zst"
                        .formatted(file.getName())));
    return new TableExport(InputFiles.qualify(file, conf), conf, format);
  }

  public TableExport rows(RowSet some) {
    rows = some;
    return this;
  }

  /** Writes a record for every version of every cell, as is always done for a raw table. */
  public TableExport cells() {
    cells = true;
    return this;
  }

  /** Replaces the file if it exists. */
  public TableExport overwrite() {
    overwrite = true;
    return this;
  }

  /** Leaves texts such as {@code =1+1} as they are in CSV, where a spreadsheet would run them. */
  public TableExport verbatim() {
    guard = false;
    return this;
  }

  public TableExport progress(Stages listener) {
    stages = listener;
    return this;
  }

  /** Exports the table as it is now, and returns the number of records. */
  public long run(EblaClient client, String table) throws IOException {
    Snapshot snapshot = Snapshot.open(client, table, rows, conf);
    try {
      return run(snapshot);
    } finally {
      snapshot.release();
    }
  }

  public long run(Snapshot snapshot) throws IOException {
    FileSystem fs = InputFiles.fileSystemOf(file, conf);
    if (fs.exists(file) && (!overwrite || fs.getFileStatus(file).isDirectory())) {
      throw new IllegalArgumentException(
          InputFile.show(file)
              + " exists; name another file"
              + (overwrite ? "" : ", or pass --overwrite"));
    }
    TableDescriptor table = snapshot.table();
    Origin origin = Origin.of(table, cells || table.schema().typed() == null);
    Path partial = new Path(file.getParent(), "." + UUID.randomUUID() + ".part");
    long records;
    try {
      try (FSDataOutputStream out = fs.create(partial, false);
          RecordWriter writer = writer(out, table, origin)) {
        records = copy(snapshot, origin, writer);
      }
      if ((overwrite && fs.exists(file) && !fs.delete(file, false)) || !fs.rename(partial, file)) {
        throw new IOException("cannot write " + InputFile.show(file));
      }
    } finally {
      fs.delete(partial, false);
    }
    if (format.isText()) {
      SchemaNote.write(
          new InputFile(file, fs.getFileStatus(file).getLen(), Map.of()), origin, conf);
    }
    return records;
  }

  private RecordWriter writer(FSDataOutputStream out, TableDescriptor table, Origin origin)
      throws IOException {
    Packing packing = Packing.of(file.getName());
    return switch (format) {
      case PARQUET -> new ParquetExport(out, origin, conf);
      case AVRO -> new AvroExport(out, table, origin);
      case JSONL -> new JsonExport(packing.pack(out), origin.fields());
      default ->
          new CsvExport(
              packing.pack(out), origin.fields(), format == Format.TSV ? '\t' : ',', guard);
    };
  }

  private long copy(Snapshot snapshot, Origin origin, RecordWriter writer) throws IOException {
    List<Split> splits = snapshot.splits(rows, 1, SPLIT_BYTES);
    Meter meter = stages.begin("exporting", splits.stream().mapToLong(Split::bytes).sum());
    long records = 0;
    for (Split split : splits) {
      long copied =
          origin.cells() ? copyCells(split, writer) : copyRows(split, origin.fields(), writer);
      meter.add(split.bytes(), copied);
      records += copied;
    }
    return records;
  }

  private long copyRows(Split split, List<Field> fields, RecordWriter writer) throws IOException {
    long count = 0;
    List<@Nullable Bytes> record = Arrays.asList(new Bytes[fields.size()]);
    try (SplitReader<Batch> reader = SplitReader.ofFields(split, conf, fields)) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        for (int row = 0; row < batch.rows(); row++, count++) {
          for (int field = 0; field < fields.size(); field++) {
            Batch.Column column = batch.columns().get(field);
            int at = column.offset() + row;
            record.set(field, column.values().isNull(at) ? null : column.values().bytes(at));
          }
          try {
            writer.write(record);
          } catch (BadValueException e) {
            throw new IllegalArgumentException(
                "this format cannot hold the table: " + e.getMessage() + "; export it with --cells",
                e);
          }
        }
      }
    }
    return count;
  }

  private long copyCells(Split split, RecordWriter writer) throws IOException {
    long count = 0;
    try (SplitReader<Row> reader =
        SplitReader.ofRows(split, conf, Selection.ALL_VERSIONS, CELLS_AT_ONCE)) {
      for (Row row = reader.next(); row != null; row = reader.next()) {
        if (row.cells().isEmpty()) {
          writer.write(Arrays.asList(row.key(), null, null, null, null));
        }
        for (Cell cell : row.cells()) {
          writer.write(
              Arrays.asList(
                  row.key(),
                  Bytes.utf8(cell.family()),
                  cell.qualifier(),
                  Bytes.ofLong(cell.timestamp()),
                  cell.value()));
        }
        count += Math.max(1, row.cells().size());
      }
    }
    return count;
  }
}
