package dev.ebla.mapreduce;

import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.protocol.RequestCodec;
import dev.ebla.protocol.RowPacker;
import dev.ebla.protocol.RowUnpacker;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.Serialization;
import org.apache.hadoop.io.serializer.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Lets {@link Row} and {@link RowMutation} be values in a shuffle or a sequence file. The formats'
 * builders register it. A value is a length, a version, and its form on the wire.
 */
public final class RowSerialization implements Serialization<Object> {
  private static final int VERSION = 1;

  @Override
  public boolean accept(Class<?> type) {
    return type == Row.class || type == RowMutation.class;
  }

  @Override
  public Serializer<Object> getSerializer(Class<Object> type) {
    return new Writer();
  }

  @Override
  public Deserializer<Object> getDeserializer(Class<Object> type) {
    return new Reader(type.equals(Row.class));
  }

  private static final class Writer implements Serializer<Object> {
    private final ByteWriter packed = new ByteWriter();
    private DataOutputStream out = new DataOutputStream(OutputStream.nullOutputStream());

    @Override
    public void open(OutputStream stream) {
      out = new DataOutputStream(stream);
    }

    @Override
    public void serialize(Object value) throws IOException {
      packed.truncate(0);
      packed.writeByte(VERSION);
      if (value instanceof Row row) {
        RowPacker packer = new RowPacker();
        packer.startRow(row.key());
        row.cells().forEach(packer::add);
        ByteWriter items = packer.take();
        packed.writeRaw(items.array(), 0, items.size());
      } else {
        RequestCodec.writeMutation(packed, (RowMutation) value);
      }
      WritableUtils.writeVInt(out, packed.size());
      out.write(packed.array(), 0, packed.size());
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }

  private static final class Reader implements Deserializer<Object> {
    private final boolean rows;
    private DataInputStream in = new DataInputStream(InputStream.nullInputStream());

    Reader(boolean rows) {
      this.rows = rows;
    }

    @Override
    public void open(InputStream stream) {
      in = new DataInputStream(stream);
    }

    @Override
    public Object deserialize(@Nullable Object unused) throws IOException {
      byte[] bytes = new byte[WritableUtils.readVInt(in)];
      in.readFully(bytes);
      ByteReader packed = new ByteReader(bytes);
      packed.expectVersion("a serialized row", VERSION);
      return rows
          ? new RowUnpacker().add(packed).finish().get(0)
          : RequestCodec.readMutation(packed);
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
