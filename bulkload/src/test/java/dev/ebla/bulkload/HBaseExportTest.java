package dev.ebla.bulkload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.CodedOutputStream;
import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.TableSchema;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The files are put together byte by byte, since the project has none of HBase's classes. */
class HBaseExportTest {
  private static final int PUT = 4;
  private static final int DELETE_COLUMN = 12;
  private static final Bytes ROW = Bytes.wrap(new byte[] {0, -1});

  @RegisterExtension final Fixture f = new Fixture();

  private record HCell(String family, String qualifier, long millis, int type, String value) {}

  private static byte[] result(Bytes row, HCell... cells) throws IOException {
    ByteArrayOutputStream result = new ByteArrayOutputStream();
    for (HCell cell : cells) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      CodedOutputStream out = CodedOutputStream.newInstance(bytes);
      out.writeByteArray(1, row.toArray());
      out.writeString(2, cell.family());
      out.writeString(3, cell.qualifier());
      out.writeUInt64(4, cell.millis());
      out.writeEnum(5, cell.type());
      out.writeString(6, cell.value());
      out.flush();
      result.write(1 << 3 | 2);
      result.write(new ByteWriter().writeBytes(Bytes.wrap(bytes.toByteArray())).toArray());
    }
    result.write(new byte[] {4 << 3, 0, 5 << 3, 0});
    return new ByteWriter().writeBytes(Bytes.wrap(result.toByteArray())).toArray();
  }

  /** A SequenceFile of one row, with no compression or with a compressed block. */
  private static byte[] export(boolean blocks, Bytes row, HCell... cells) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(file);
    out.writeBytes("SEQ\6");
    Text.writeString(out, "org.apache.hadoop.hbase.io.ImmutableBytesWritable");
    Text.writeString(out, "org.apache.hadoop.hbase.client.Result");
    out.writeBoolean(blocks);
    out.writeBoolean(blocks);
    if (blocks) {
      Text.writeString(out, DefaultCodec.class.getName());
    }
    out.write(new byte[4 + 16]);
    byte[] key = ByteBuffer.allocate(4 + row.size()).putInt(row.size()).put(row.toArray()).array();
    byte[] value = result(row, cells);
    if (!blocks) {
      out.writeInt(key.length + value.length);
      out.writeInt(key.length);
      out.write(key);
      out.write(value);
      return file.toByteArray();
    }
    out.writeInt(-1);
    out.write(new byte[16]);
    WritableUtils.writeVInt(out, 1);
    for (byte[] part :
        List.of(new byte[] {(byte) key.length}, key, new byte[] {(byte) value.length}, value)) {
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (OutputStream deflater = new DeflaterOutputStream(packed)) {
        deflater.write(part);
      }
      WritableUtils.writeVInt(out, packed.size());
      packed.writeTo(out);
    }
    return file.toByteArray();
  }

  @Test
  void versionsAreKeptInMicroseconds() throws IOException {
    f.file(
        "out/part-m-00000",
        export(false, ROW, new HCell("a", "q", 9, PUT, "new"), new HCell("a", "q", 7, PUT, "old")));
    f.file("out/part-m-00001", export(true, Bytes.utf8("z"), new HCell("b", "", 1, PUT, "")));
    f.file("out/_SUCCESS", "");
    assertThat(f.load(f.input("out")).create().run(f.client))
        .isEqualTo(new LoadResult(true, true, 3, 0, 0));
    Bytes q = Bytes.utf8("q");
    assertThat(f.cells(f.table))
        .containsExactly(
            new Row(
                ROW,
                List.of(
                    new Cell("a", q, 9000, Bytes.utf8("new")),
                    new Cell("a", q, 7000, Bytes.utf8("old")))),
            new Row(Bytes.utf8("z"), List.of(new Cell("b", Bytes.EMPTY, 1000, Bytes.EMPTY))));
  }

  @Test
  void whatCannotBeKeptIsRefused() throws IOException {
    f.client.admin().createTable(f.table, TableSchema.builder().family("a").build(), List.of());
    Map.of(
            new HCell("b", "q", 1, PUT, "v"), "unknown family 'b'",
            new HCell("a", "q", 1, DELETE_COLUMN, ""), "delete marker",
            new HCell("a", "q", Long.MAX_VALUE - 1, PUT, "v"), "too large to be milliseconds")
        .forEach((cell, message) ->
            assertThatThrownBy(() -> f.load(f.file("part", export(false, ROW, cell))).run(f.client))
                .hasMessageContainingAll("part, cell 1", message));
    for (boolean blocks : new boolean[] {false, true}) {
      byte[] whole = export(blocks, ROW, new HCell("a", "q", 1, PUT, "v"));
      for (int missing = 1; missing < 32; missing++) {
        f.refused(f.load(f.file("part", Arrays.copyOf(whole, whole.length - missing))))
            .hasMessageContaining("cut short");
      }
    }
    assertThat(f.cells(f.table)).isEmpty();
  }
}
