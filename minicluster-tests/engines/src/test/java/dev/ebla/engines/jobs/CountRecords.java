package dev.ebla.engines.jobs;

import dev.ebla.model.Bytes;
import dev.ebla.model.ReadModifyWrite;
import java.io.IOException;
import java.util.List;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Adds the cells of each Avro record to one counter. */
public final class CountRecords
    extends Mapper<BytesWritable, GenericRecord, NullWritable, ReadModifyWrite> {
  public static final Bytes ROW = Bytes.utf8("cells");

  @Override
  protected void map(BytesWritable key, GenericRecord record, Context task)
      throws IOException, InterruptedException {
    int cells = ((List<?>) record.get("cells")).size();
    task.write(
        NullWritable.get(),
        ReadModifyWrite.of(ROW, new ReadModifyWrite.Increment("f", Bytes.EMPTY, cells)));
  }
}
