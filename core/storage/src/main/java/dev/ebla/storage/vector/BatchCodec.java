package dev.ebla.storage.vector;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.storage.encoding.ValuesCodec;
import java.util.BitSet;

/**
 * A batch on the wire.
 *
 * <pre>
 * batch   rows, list of columns
 * column  width, a bit for each row that is null as bytes, a run of ValuesCodec
 * </pre>
 */
public final class BatchCodec {
  private BatchCodec() {}

  public static Bytes encode(Batch batch) {
    ByteWriter out = new ByteWriter().writeVarint(batch.rows()).writeVarint(batch.columns().size());
    for (Batch.Column column : batch.columns()) {
      Values values = column.values();
      ValuesBuilder plain = new ValuesBuilder(values.width(), 0);
      BitSet nulls = new BitSet();
      for (int row = 0; row < batch.rows(); row++) {
        plain.add(values, column.offset() + row);
        nulls.set(row, values.isNull(column.offset() + row));
      }
      out.writeVarint(values.width()).writeBytes(Bytes.wrap(nulls.toByteArray()));
      ValuesCodec.write(out, plain.view(), batch.rows(), ValuesCodec.Hint.NONE);
    }
    return out.toBytes();
  }

  public static Batch decode(Bytes bytes) {
    ByteReader in = new ByteReader(bytes.sharedArray());
    int rows = in.readInt();
    return new Batch(in.readList(() -> new Batch.Column(readValues(in, rows), 0)), rows);
  }

  private static Values readValues(ByteReader in, int rows) {
    int width = in.readInt();
    BitSet bits = BitSet.valueOf(in.readBytes().sharedArray());
    boolean[] nulls = new boolean[rows];
    bits.stream().forEach(row -> nulls[row] = true);
    return ValuesCodec.read(in, width, rows).withNulls(bits.isEmpty() ? null : nulls);
  }
}
