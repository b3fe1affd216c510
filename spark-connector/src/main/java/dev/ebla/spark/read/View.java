package dev.ebla.spark.read;

import dev.ebla.batch.query.Condition;
import dev.ebla.batch.query.KeyRanges;
import dev.ebla.batch.query.Query;
import dev.ebla.batch.query.Reading;
import dev.ebla.batch.query.ScanSize;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.Field;
import dev.ebla.spark.cluster.Version;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;

/** One way to show a table as rows of columns. */
public interface View {
  Version version();

  List<Field> fields();

  /** The fields by which each task's rows are sorted. */
  List<Field> order();

  /** Called when a scan is built; the snapshot is opened only when the plan is first used. */
  Plan plan(RowSet rows, Query query);

  /** Absent if there is no telling. */
  Optional<ScanSize> size(RowSet rows, List<Field> wanted);

  /** The row keys that a condition allows, and what is left of it. */
  KeyRanges ranges(Condition condition);

  default MicroBatchStream stream(String checkpoint, PartitionReaderFactory readers) {
    throw new UnsupportedOperationException("only a table's changes are a stream");
  }

  /** A scan's hold on its snapshot. */
  @FunctionalInterface
  interface Plan {
    /**
     * @param rows some or all of those that were planned for
     * @param hint a task may leave out rows that fail this
     */
    List<? extends Part> parts(RowSet rows, Condition hint);
  }

  /** One task's share. */
  interface Part extends InputPartition {
    /** Empty for none. */
    String host();

    /** Gives the query's input. */
    Reading open(Configuration conf, Query query) throws IOException;

    @Override
    default String[] preferredLocations() {
      return host().isEmpty() ? new String[0] : new String[] {host()};
    }
  }
}
