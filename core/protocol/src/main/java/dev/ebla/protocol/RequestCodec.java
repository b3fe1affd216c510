package dev.ebla.protocol;

import dev.ebla.model.Bytes;
import dev.ebla.model.Mutation;
import dev.ebla.model.ReadModifyWrite;
import dev.ebla.model.RowMutation;
import dev.ebla.model.Selection;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import dev.ebla.model.filter.Filter;
import org.jspecify.annotations.Nullable;

/** The packed forms of what a client asks for: mutations, selections and increments. */
public final class RequestCodec {
  private static final int SET_CELL = 1;
  private static final int DELETE_CELLS = 2;
  private static final int DELETE_FAMILY = 3;
  private static final int DELETE_ROW = 4;

  private static final int INCREMENT = 1;
  private static final int APPEND = 2;

  private RequestCodec() {}

  public static void writeMutation(ByteWriter out, RowMutation row) {
    out.writeBytes(row.row()).writeVarint(row.mutations().size());
    for (Mutation mutation : row.mutations()) {
      switch (mutation) {
        case Mutation.SetCell set -> {
          out.writeByte(SET_CELL).writeString(set.family()).writeBytes(set.qualifier());
          out.writeSigned(set.timestamp()).writeBytes(set.value());
        }
        case Mutation.DeleteCells delete -> {
          out.writeByte(DELETE_CELLS).writeString(delete.family()).writeBytes(delete.qualifier());
          out.writeVarint(delete.from()).writeVarint(delete.to());
        }
        case Mutation.DeleteFamily delete ->
            out.writeByte(DELETE_FAMILY).writeString(delete.family());
        default -> out.writeByte(DELETE_ROW);
      }
    }
    out.writeBoolean(row.upsert());
  }

  public static RowMutation readMutation(ByteReader in) {
    return new RowMutation(in.readBytes(), in.readList(() -> readChange(in)), in.readBoolean());
  }

  public static void writeSelection(ByteWriter out, Selection selection) {
    out.writeVarint(selection.columns().size());
    for (Selection.Choice choice : selection.columns()) {
      writeOptional(out.writeString(choice.family()), choice.qualifier());
    }
    out.writeVarint(selection.times().from()).writeVarint(selection.times().to());
    FilterCodec.write(out.writeVarint(selection.versions()), selection.filter());
  }

  public static Selection readSelection(ByteReader in) {
    return new Selection(
        in.readList(() -> new Selection.Choice(in.readString(), readOptional(in))),
        new Filter.TimeRange(in.readVarint(), in.readVarint()),
        in.readInt(),
        FilterCodec.read(in));
  }

  static void writeRule(ByteWriter out, ReadModifyWrite.Rule rule) {
    out.writeString(rule.family()).writeBytes(rule.qualifier());
    if (rule instanceof ReadModifyWrite.Increment increment) {
      out.writeByte(INCREMENT).writeSigned(increment.amount());
    } else {
      out.writeByte(APPEND).writeBytes(((ReadModifyWrite.Append) rule).suffix());
    }
  }

  static ReadModifyWrite.Rule readRule(ByteReader in) {
    String family = in.readString();
    Bytes qualifier = in.readBytes();
    int kind = in.readByte();
    return switch (kind) {
      case INCREMENT -> new ReadModifyWrite.Increment(family, qualifier, in.readSigned());
      case APPEND -> new ReadModifyWrite.Append(family, qualifier, in.readBytes());
      default -> throw new CorruptDataException("unknown kind of rule " + kind);
    };
  }

  static void writeOptional(ByteWriter out, @Nullable Bytes bytes) {
    out.writeBoolean(bytes != null);
    if (bytes != null) {
      out.writeBytes(bytes);
    }
  }

  static @Nullable Bytes readOptional(ByteReader in) {
    return in.readBoolean() ? in.readBytes() : null;
  }

  private static Mutation readChange(ByteReader in) {
    int kind = in.readByte();
    return switch (kind) {
      case SET_CELL ->
          new Mutation.SetCell(in.readString(), in.readBytes(), in.readSigned(), in.readBytes());
      case DELETE_CELLS ->
          new Mutation.DeleteCells(
              in.readString(), in.readBytes(), in.readVarint(), in.readVarint());
      case DELETE_FAMILY -> new Mutation.DeleteFamily(in.readString());
      case DELETE_ROW -> new Mutation.DeleteRow();
      default -> throw new CorruptDataException("unknown kind of mutation " + kind);
    };
  }
}
