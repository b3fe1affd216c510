package dev.ebla.mapreduce;

import static java.util.Objects.requireNonNull;

import dev.ebla.batch.read.Split;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.schema.TableDescriptor;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.jspecify.annotations.Nullable;

/** One map task's rows, all of one table. */
public final class EblaSplit extends InputSplit implements Writable {
  private int source;
  private @Nullable Split rows;
  private @Nullable Split before;

  /** For Hadoop, which then calls {@link #readFields}. */
  EblaSplit() {}

  EblaSplit(int source, Split rows, @Nullable Split before) {
    this.source = source;
    this.rows = rows;
    this.before = before;
  }

  /** The table as it is in the job's snapshot. */
  public TableDescriptor table() {
    return rows().table();
  }

  /** The position of the split's {@link TableInput} among the job's. */
  int source() {
    return source;
  }

  Split rows() {
    return requireNonNull(rows);
  }

  /** The same rows in the earlier snapshot, if the job reads changes. */
  @Nullable Split before() {
    return before;
  }

  /** Never 0, since Spark drops such splits unread. */
  @Override
  public long getLength() {
    return Math.max(1, rows().bytes());
  }

  @Override
  public String[] getLocations() {
    return rows().host().isEmpty() ? new String[0] : new String[] {rows().host()};
  }

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeInt(source);
    new BytesWritable(rows().encode()).write(out);
    out.writeBoolean(before != null);
    if (before != null) {
      new BytesWritable(before.encode()).write(out);
    }
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    source = in.readInt();
    rows = readSplit(in);
    before = in.readBoolean() ? readSplit(in) : null;
  }

  @Override
  public String toString() {
    List<Split.Piece> pieces = rows().pieces();
    Bytes start = pieces.get(0).rows().span().start();
    Bytes end = pieces.getLast().rows().span().end();
    return table().name() + " " + new RowRange(start, end);
  }

  private static Split readSplit(DataInput in) throws IOException {
    BytesWritable encoded = new BytesWritable();
    encoded.readFields(in);
    return Split.decode(encoded.copyBytes());
  }
}
