package dev.ebla.bulkload.hbase;

import com.google.protobuf.CodedInputStream;
import dev.ebla.bulkload.input.CellRecords;
import dev.ebla.bulkload.input.RecordsBuilder;
import dev.ebla.model.codec.ByteWriter;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.hadoop.io.Writable;

/**
 * HBase's {@code Result} as its Export job stores it: a protocol buffer behind its length.
 *
 * <pre>
 * Result   1 repeated Cell
 * Cell     1 row, 2 family, 3 qualifier, 4 milliseconds, 5 type, 6 value, 7 tags
 * </pre>
 */
final class ExportedRow implements Writable {
  private static final int CELL_TAG = 1 << 3 | 2;
  private static final int PUT = 4;
  private static final int MICROS_PER_MILLI = 1000;

  private final ByteWriter bytes = new ByteWriter();
  private CodedInputStream cells = CodedInputStream.newInstance(new byte[0]);

  /** Where each field of the current cell is in {@link #bytes}, by its number. */
  private final int[] starts = new int[8];

  private final int[] lengths = new int[8];
  private long millis;
  private int type;

  @Override
  public void readFields(DataInput in) throws IOException {
    int length = CodedInputStream.readRawVarint32(in.readUnsignedByte(), (InputStream) in);
    bytes.truncate(0);
    bytes.extend(length);
    in.readFully(bytes.array(), 0, length);
    cells = CodedInputStream.newInstance(bytes.array(), 0, length);
  }

  @Override
  public void write(DataOutput out) {
    throw new UnsupportedOperationException("exports are only read");
  }

  /** Moves to the row's next cell, if it has one. */
  boolean nextCell() throws IOException {
    for (int tag = cells.readTag(); tag != 0; tag = cells.readTag()) {
      if (tag == CELL_TAG) {
        int outer = cells.pushLimit(cells.readRawVarint32());
        readCell();
        cells.popLimit(outer);
        return true;
      }
      cells.skipField(tag);
    }
    return false;
  }

  private void readCell() throws IOException {
    Arrays.fill(starts, 0);
    Arrays.fill(lengths, 0);
    millis = 0;
    type = 0;
    for (int tag = cells.readTag(); tag != 0; tag = cells.readTag()) {
      int field = tag >>> 3;
      switch (field) {
        case 1, 2, 3, 6 -> {
          lengths[field] = cells.readRawVarint32();
          starts[field] = cells.getTotalBytesRead();
          cells.skipRawBytes(lengths[field]);
        }
        case 4 -> millis = cells.readUInt64();
        case 5 -> type = cells.readEnum();
        default -> cells.skipField(tag);
      }
    }
  }

  /** Adds the current cell in the form of {@link CellRecords}. */
  void addCell(RecordsBuilder records) {
    copy(1, CellRecords.ROW, records);
    copy(2, CellRecords.FAMILY, records);
    copy(3, CellRecords.QUALIFIER, records);
    copy(6, CellRecords.VALUE, records);
    if (type != PUT) {
      records.reject(
          "it is a delete marker; export again without hbase.mapreduce.include.deleted.rows");
    }
    if (millis < 0 || millis > Long.MAX_VALUE / MICROS_PER_MILLI) {
      records.reject("its timestamp, " + millis + ", is too large to be milliseconds");
      records.addNull(CellRecords.TIMESTAMP);
    } else {
      records.cell().writeFixed(millis * MICROS_PER_MILLI, Long.BYTES);
      records.add(CellRecords.TIMESTAMP);
    }
    records.endRecord();
  }

  private void copy(int field, int column, RecordsBuilder records) {
    records.cell().writeRaw(bytes.array(), starts[field], lengths[field]);
    records.add(column);
  }
}
