package dev.ebla.mapreduce;

import dev.ebla.batch.read.Split;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputSplit;

/** A {@link Split} as Hadoop carries it. */
final class EblaSplit extends InputSplit implements Writable {
  private final BytesWritable encoded;

  /** For Hadoop, which then calls {@link #readFields}. */
  EblaSplit() {
    encoded = new BytesWritable();
  }

  EblaSplit(Split split) {
    encoded = new BytesWritable(split.encode());
  }

  Split split() {
    return Split.decode(encoded.copyBytes());
  }

  /** Never 0, since Spark drops such splits unread. */
  @Override
  public long getLength() {
    return Math.max(1, split().bytes());
  }

  @Override
  public String[] getLocations() {
    return new String[] {split().host()};
  }

  @Override
  public void write(DataOutput out) throws IOException {
    encoded.write(out);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    encoded.readFields(in);
  }
}
