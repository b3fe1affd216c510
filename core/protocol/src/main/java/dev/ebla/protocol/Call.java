package dev.ebla.protocol;

import dev.ebla.model.Bytes;
import dev.ebla.model.ReadModifyWrite;
import dev.ebla.model.RowCheck;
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
  int CHECK_AND_MUTATE = 4;
  int MODIFY = 5;

  Bytes row();

  void writeTo(ByteWriter out);

  /** Whether the call may be sent again when it is not known to have been refused. */
  default boolean isRepeatable() {
    return true;
  }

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
      case CHECK_AND_MUTATE ->
          new CheckAndMutate(
              new RowCheck(RequestCodec.readSelection(in), in.readBoolean()),
              RequestCodec.readMutation(in),
              RequestCodec.readMutation(in));
      case MODIFY ->
          new Modify(
              new ReadModifyWrite(in.readBytes(), in.readList(() -> RequestCodec.readRule(in))));
      default -> throw new CorruptDataException("unknown kind of call " + kind);
    };
  }

  /** Answered with one row in the form of {@link RowPacker}, or with nothing. */
  record Get(Bytes row, Selection selection) implements Call {
    /** The answer for a row that is too large for a reply. The client then scans it. */
    public static final Bytes TOO_LARGE = Bytes.wrap(new byte[1]);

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
   * none. Answered with a boolean: whether it was applied. It is for METADATA, whose writes change
   * the column that they check, so that a repeat fails against the first.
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

  /** Applies one of two mutations of a row. Answered with a boolean: whether the check held. */
  record CheckAndMutate(RowCheck check, RowMutation ifHolds, RowMutation otherwise)
      implements Call {
    public CheckAndMutate {
      if (!ifHolds.row().equals(otherwise.row())) {
        throw new IllegalArgumentException(
            "a conditional write changes one row, not '%s' or '%s'"
                .formatted(ifHolds.row(), otherwise.row()));
      }
    }

    /** Changes nothing if the check fails. */
    public CheckAndMutate(RowCheck check, RowMutation ifHolds) {
      this(check, ifHolds, RowMutation.builder(ifHolds.row()).build());
    }

    @Override
    public Bytes row() {
      return ifHolds.row();
    }

    @Override
    public boolean isRepeatable() {
      return false;
    }

    @Override
    public void writeTo(ByteWriter out) {
      RequestCodec.writeSelection(out.writeByte(CHECK_AND_MUTATE), check.selection());
      RequestCodec.writeMutation(out.writeBoolean(check.expectsCell()), ifHolds);
      RequestCodec.writeMutation(out, otherwise);
    }
  }

  /** Answered with the cells that it wrote, as one row in the form of {@link RowPacker}. */
  record Modify(ReadModifyWrite change) implements Call {
    @Override
    public Bytes row() {
      return change.row();
    }

    @Override
    public boolean isRepeatable() {
      return false;
    }

    @Override
    public void writeTo(ByteWriter out) {
      out.writeByte(MODIFY).writeBytes(change.row()).writeVarint(change.rules().size());
      change.rules().forEach(rule -> RequestCodec.writeRule(out, rule));
    }
  }
}
