package dev.ebla.protocol;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import dev.ebla.model.Selection;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import org.jspecify.annotations.Nullable;

/**
 * A single-row call. In a frame it is a varint id that its {@link Reply} repeats, the table's id,
 * and, preceded by their length, a kind byte and that kind's fields.
 */
public sealed interface Call {
  int GET = 1;
  int MUTATE = 2;
  int MUTATE_IF = 3;

  Bytes row();

  void writeTo(ByteWriter out);

  static Call readFrom(ByteReader in) {
    int kind = in.readByte();
    return switch (kind) {
      case GET -> new Get(in.readBytes(), RequestCodec.readSelection(in));
      case MUTATE -> new Mutate(RequestCodec.readMutation(in));
      case MUTATE_IF ->
          new MutateIf(
              in.readString(),
              in.readBytes(),
              RequestCodec.readOptional(in),
              RequestCodec.readMutation(in));
      default -> throw new CorruptDataException("unknown kind of call " + kind);
    };
  }

  /** Answered with one row in the form of {@link RowPacker}, or with nothing. */
  record Get(Bytes row, Selection selection) implements Call {
    @Override
    public void writeTo(ByteWriter out) {
      RequestCodec.writeSelection(out.writeByte(GET).writeBytes(row), selection);
    }
  }

  /** Answered with nothing, once the mutation is synced. */
  record Mutate(RowMutation mutation) implements Call {
    @Override
    public Bytes row() {
      return mutation.row();
    }

    @Override
    public void writeTo(ByteWriter out) {
      RequestCodec.writeMutation(out.writeByte(MUTATE), mutation);
    }
  }

  /**
   * Applies a mutation if a column's newest value is {@code expected}, where null means that it has
   * none. Answered with a boolean: whether it was applied.
   */
  record MutateIf(String family, Bytes qualifier, @Nullable Bytes expected, RowMutation mutation)
      implements Call {
    @Override
    public Bytes row() {
      return mutation.row();
    }

    @Override
    public void writeTo(ByteWriter out) {
      out.writeByte(MUTATE_IF).writeString(family).writeBytes(qualifier);
      RequestCodec.writeOptional(out, expected);
      RequestCodec.writeMutation(out, mutation);
    }
  }
}
