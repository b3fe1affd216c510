package dev.ebla.storage.vector;

import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.CorruptDataException;
import dev.ebla.model.codec.ValueCodec;
import dev.ebla.model.schema.ColumnType;
import java.util.Arrays;
import java.util.List;

/**
 * A column of nested values, taken apart: one column for each member of its type.
 *
 * @param starts for each row, and after the last, the position of its first item in the members. A
 *     struct has one in each member for every row, even where it is null.
 */
public record Items(int[] starts, List<Values> members) {
  public static Items of(ColumnType type, Batch.Column column, int rows) {
    ValuesBuilder[] members =
        type.members().stream()
            .map(member -> new ValuesBuilder(member.type().width(), 0))
            .toArray(ValuesBuilder[]::new);
    Values values = column.values();
    Strings strings = values.strings();
    int[] starts = new int[rows + 1];
    for (int row = 0; row < rows; row++) {
      if (!values.isNull(column.offset() + row)) {
        int at = values.stringIndex(column.offset() + row);
        ByteReader in = new ByteReader(strings.data(), strings.offset(at), strings.length(at));
        while (in.remaining() > 0) {
          for (ValuesBuilder member : members) {
            addItem(in, member);
          }
        }
      } else if (type.kind() == ColumnType.Kind.STRUCT) {
        Arrays.stream(members).forEach(ValuesBuilder::addNull);
      }
      starts[row + 1] = members[0].count();
      if (type.kind() == ColumnType.Kind.STRUCT && starts[row + 1] != row + 1) {
        throw new CorruptDataException("a value is not a " + type);
      }
    }
    return new Items(starts, Arrays.stream(members).map(ValuesBuilder::view).toList());
  }

  /** The items in each member. */
  public int count() {
    return starts[starts.length - 1];
  }

  private static void addItem(ByteReader in, ValuesBuilder member) {
    int length = ValueCodec.readItemLength(in);
    if (length == ValueCodec.NULL) {
      member.addNull();
    } else {
      member.add(in.array(), in.skip(length), length);
    }
  }
}
