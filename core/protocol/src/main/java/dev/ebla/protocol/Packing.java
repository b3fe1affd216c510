package dev.ebla.protocol;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.SchemaCodec;
import dev.ebla.model.schema.TableDescriptor;
import java.util.function.Consumer;

/** Moves values into and out of the bytes fields of messages. */
public final class Packing {
  /** Above the largest row mutation and the largest reply to a get. */
  public static final int MAX_MESSAGE_BYTES = 256 << 20;

  private Packing() {}

  public static ByteString pack(Consumer<ByteWriter> value) {
    ByteWriter out = new ByteWriter();
    value.accept(out);
    return wrap(out);
  }

  /** Takes the writer's array without copying it. The caller must not write to it again. */
  public static ByteString wrap(ByteWriter out) {
    return UnsafeByteOperations.unsafeWrap(out.array(), 0, out.size());
  }

  public static ByteString wrap(Bytes bytes) {
    return UnsafeByteOperations.unsafeWrap(bytes.sharedArray());
  }

  public static Bytes bytes(ByteString field) {
    return Bytes.wrap(field.toByteArray());
  }

  public static ByteReader reader(ByteString field) {
    return new ByteReader(field.toByteArray());
  }

  public static ByteString packTable(TableDescriptor table) {
    return UnsafeByteOperations.unsafeWrap(SchemaCodec.encode(table));
  }

  public static TableDescriptor table(ByteString field) {
    return SchemaCodec.decode(field.toByteArray());
  }

  public static ByteString packRows(RowSet rows) {
    return pack(out -> out.writeRows(rows));
  }

  public static RowSet rows(ByteString field) {
    return reader(field).readRows();
  }
}
