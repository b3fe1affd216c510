package dev.ebla.benchmarks.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ebla.benchmarks.input.Query;
import dev.ebla.benchmarks.input.Sessions;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * The sessions table in a store of untyped cells, laid out as cheaply as such a store allows. A key
 * is the site, a zero byte, the start and the id; qualifiers are one byte, in column order. Rows
 * pass to and from Spark in its internal form, as in a good connector.
 *
 * @param columns the columns that a query reads, in ascending order
 * @param keyed whether it reads the key's fields too
 */
public record SessionCells(int[] columns, boolean keyed) implements Serializable {
  public static final int COLUMNS = 10;
  public static final long TIMESTAMP = 1_700_000_000_000L;
  public static final String FAMILY = "d";

  private static final int KEY_FIELDS = 3;
  private static final int BYTES_AFTER_SITE = 1 + 2 * Long.BYTES;

  /** Longs come before this column, and strings after it. */
  private static final int DOUBLE_COLUMN = 4;

  public static SessionCells readBy(Query query) {
    int[] fields =
        query.fields().stream().mapToInt(new Sessions().schema()::fieldIndex).sorted().toArray();
    return new SessionCells(
        Arrays.stream(fields).map(f -> f - KEY_FIELDS).filter(column -> column >= 0).toArray(),
        fields[0] < KEY_FIELDS);
  }

  public static List<byte[]> splitKeys() {
    return new Sessions()
        .splits().stream()
            .map(split -> key(((String) split.get(0)).getBytes(UTF_8), (Long) split.get(1), 0))
            .toList();
  }

  /** Spark sorts whole rows, a tenth as many as cells; the cells are made afterwards. */
  public static JavaRDD<InternalRow> sorted(Dataset<Row> rows) {
    return Tablets.sort(new Sessions(), rows).queryExecution().toRdd().toJavaRDD();
  }

  public static byte[] key(InternalRow row) {
    return key(row.getUTF8String(0).getBytes(), row.getLong(1), row.getLong(2));
  }

  private static byte[] key(byte[] site, long start, long id) {
    ByteBuffer key = ByteBuffer.allocate(site.length + BYTES_AFTER_SITE);
    return key.put(site).put((byte) 0).putLong(start).putLong(id).array();
  }

  public static byte[] qualifier(int column) {
    return new byte[] {(byte) ('a' + column)};
  }

  public static byte[] value(InternalRow row, int column) {
    int field = KEY_FIELDS + column;
    if (column > DOUBLE_COLUMN) {
      return row.getUTF8String(field).getBytes();
    }
    long bits =
        column == DOUBLE_COLUMN
            ? Double.doubleToLongBits(row.getDouble(field))
            : row.getLong(field);
    return ByteBuffer.allocate(Long.BYTES).putLong(bits).array();
  }

  /** Room for a row's values: its columns, then any key fields. */
  public Object[] newValues() {
    return new Object[columns.length + (keyed ? KEY_FIELDS : 0)];
  }

  /** Decodes the cell of {@code columns[index]}. A string is not copied. */
  public Object decode(int index, byte[] array, int offset, int length) {
    if (columns[index] > DOUBLE_COLUMN) {
      return UTF8String.fromBytes(array, offset, length);
    }
    long bits = ByteBuffer.wrap(array).getLong(offset);
    return columns[index] == DOUBLE_COLUMN ? (Object) Double.longBitsToDouble(bits) : (Object) bits;
  }

  public void decodeKey(byte[] key, Object[] values) {
    int siteLength = key.length - BYTES_AFTER_SITE;
    ByteBuffer numbers = ByteBuffer.wrap(key).position(siteLength + 1);
    values[columns.length] = UTF8String.fromBytes(key, 0, siteLength);
    values[columns.length + 1] = numbers.getLong();
    values[columns.length + 2] = numbers.getLong();
  }

  /** Rows of {@link #newValues} as a table of the active session. */
  public Dataset<Row> frame(JavaRDD<InternalRow> rows) {
    StructField[] all = new Sessions().schema().fields();
    StructType schema = new StructType();
    for (int column : columns) {
      schema = schema.add(all[KEY_FIELDS + column]);
    }
    for (int field = 0; keyed && field < KEY_FIELDS; field++) {
      schema = schema.add(all[field]);
    }
    return SparkSession.active().internalCreateDataFrame(rows.rdd(), schema, false);
  }
}
