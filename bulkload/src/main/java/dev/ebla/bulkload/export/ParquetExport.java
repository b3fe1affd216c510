package dev.ebla.bulkload.export;

import static java.util.Objects.requireNonNull;

import dev.ebla.bulkload.input.Origin;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.Field;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopStreams;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** A Parquet file, compressed with Snappy: older readers need a native library for zstd. */
public final class ParquetExport implements RecordWriter {
  /** Small enough that a load of the file has work for every core, in little memory. */
  private static final long ROW_GROUP_BYTES = 32 << 20;

  private final ParquetWriter<List<@Nullable Bytes>> writer;

  public ParquetExport(FSDataOutputStream out, Origin origin, Configuration conf)
      throws IOException {
    writer =
        new Builder(new Output(out), new Support(origin))
            .withConf(conf)
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .withRowGroupSize(ROW_GROUP_BYTES)
            .withMinRowCountForPageSizeCheck(1)
            .build();
  }

  @Override
  public void write(List<@Nullable Bytes> cells) throws IOException {
    writer.write(cells);
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }

  private static final class Support extends WriteSupport<List<@Nullable Bytes>> {
    private final Origin origin;
    private final List<Field> fields;
    private final MessageType schema;
    private @Nullable RecordConsumer consumer;

    Support(Origin origin) {
      this.origin = origin;
      fields = origin.fields();
      schema =
          new MessageType(
              "ebla",
              fields.stream()
                  .map(f -> ParquetTypes.of(f.name(), f.type(), f instanceof Field.KeyPart))
                  .toList());
    }

    @Override
    @SuppressWarnings("deprecation") // It is abstract all the same.
    public WriteContext init(Configuration conf) {
      return new WriteContext(schema, Map.of(Origin.KEY, origin.encode()));
    }

    @Override
    public void prepareForWrite(RecordConsumer next) {
      consumer = next;
    }

    @Override
    public void write(List<@Nullable Bytes> cells) {
      RecordConsumer out = requireNonNull(consumer);
      out.startMessage();
      ParquetTypes.writeFields(out, schema, i -> fields.get(i).type(), cells);
      out.endMessage();
    }
  }

  private static final class Builder extends ParquetWriter.Builder<List<@Nullable Bytes>, Builder> {
    private final Support support;

    Builder(OutputFile file, Support support) {
      super(file);
      this.support = support;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // It is abstract all the same.
    protected WriteSupport<List<@Nullable Bytes>> getWriteSupport(Configuration conf) {
      return support;
    }
  }

  private record Output(FSDataOutputStream out) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSizeHint) {
      return HadoopStreams.wrap(out);
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) {
      return create(blockSizeHint);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
