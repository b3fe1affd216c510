package dev.ebla.spark;

import dev.ebla.batch.read.Split;
import dev.ebla.batch.read.SplitReader;
import dev.ebla.model.schema.Field;
import dev.ebla.spark.types.EblaColumnVector;
import dev.ebla.spark.types.SparkTypes;
import dev.ebla.storage.vector.Batch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** Hands a split's columns to Spark as they are decoded, without copying them. */
final class EblaReaderFactory implements PartitionReaderFactory {
  private static final long serialVersionUID = 1;

  private final Broadcast<SerializableConfiguration> hadoopConf;
  private final String[] names;

  /** An RDD can outlive its query's plan, and must keep the snapshot for as long as it lives. */
  @SuppressWarnings("UnusedVariable")
  private final transient SharedSnapshots.Claim snapshot;

  EblaReaderFactory(
      Broadcast<SerializableConfiguration> hadoopConf,
      String[] names,
      SharedSnapshots.Claim snapshot) {
    this.hadoopConf = hadoopConf;
    this.names = names;
    this.snapshot = snapshot;
  }

  @Override
  public boolean supportColumnarReads(InputPartition partition) {
    return true;
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition partition) {
    throw new UnsupportedOperationException("Ebla is read by column");
  }

  @Override
  public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
    Split split = Split.decode(((EblaScan.Partition) partition).split());
    List<Field> fields =
        Arrays.stream(names).map(split.table().schema().requireTyped()::field).toList();
    try {
      return new Reader(SplitReader.ofFields(split, hadoopConf.value().value(), fields), fields);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private static final class Reader implements PartitionReader<ColumnarBatch> {
    private final SplitReader<Batch> batches;
    private final List<Field> fields;
    private @Nullable ColumnarBatch current;

    Reader(SplitReader<Batch> batches, List<Field> fields) {
      this.batches = batches;
      this.fields = fields;
    }

    @Override
    public boolean next() throws IOException {
      Batch batch = batches.next();
      if (batch == null) {
        return false;
      }
      current =
          EblaColumnVector.wrap(
              batch, fields.stream().map(Field::type).toList(), SparkTypes.structOf(fields));
      return true;
    }

    @Override
    public ColumnarBatch get() {
      return Objects.requireNonNull(current);
    }

    @Override
    public void close() {
      batches.close();
    }
  }
}
