package dev.ebla.bulkload.export;

import dev.ebla.bulkload.input.Origin;
import dev.ebla.mapreduce.avro.AvroRows;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** An Avro container file, with the records that MapReduce jobs get. Every reader has deflate. */
public final class AvroExport implements RecordWriter {
  private static final int FASTEST = 1;

  private final AvroRows rows;
  private final DataFileWriter<GenericRecord> file;

  public AvroExport(OutputStream out, TableDescriptor table, Origin origin) throws IOException {
    TableSchema.Builder records = TableSchema.builder();
    origin.fields().forEach(records::field);
    rows =
        new AvroRows(
            origin.cells() ? new TableDescriptor(0, "cell", records.build()) : table, List.of());
    file =
        new DataFileWriter<GenericRecord>(new GenericDatumWriter<>(rows.schema()))
            .setCodec(CodecFactory.deflateCodec(FASTEST))
            .setMeta(Origin.KEY, origin.encode())
            .create(rows.schema(), out);
  }

  @Override
  public void write(List<@Nullable Bytes> cells) throws IOException {
    file.append(rows.record(cells));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
