package dev.ebla.bulkload.parquet;

import static java.util.Objects.requireNonNull;

import dev.ebla.bulkload.value.Cells;
import dev.ebla.bulkload.value.Conversion;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.ColumnType.Kind;
import dev.ebla.model.schema.ColumnType.Member;
import dev.ebla.storage.vector.Values;
import dev.ebla.storage.vector.ValuesBuilder;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** A column of lists, maps or structs, which the library assembles value by value. */
final class NestedColumn implements ColumnSource {
  /** Copies one occurrence of a group's field. */
  @FunctionalInterface
  private interface Copier {
    void copy(Group parent, int field, int occurrence, ByteWriter out);
  }

  /**
   * @param repeated whether all occurrences of the field are one value, so that it is never null
   */
  private record Node(ColumnType type, boolean repeated, Copier copier) {
    boolean copy(Group parent, int field, ByteWriter out) {
      boolean present = repeated || parent.getFieldRepetitionCount(field) > 0;
      if (present) {
        copier.copy(parent, field, 0, out);
      }
      return present;
    }
  }

  private final MessageType schema;
  private final String writer;
  private final Node node;
  private final ValuesBuilder values = new ValuesBuilder(0, 0);
  private final ByteWriter cell = new ByteWriter();
  private @Nullable RecordReader<Group> reader;

  NestedColumn(Type type, String writer) {
    this.schema = new MessageType("file", type);
    this.writer = writer;
    this.node = field(type);
  }

  @Override
  public ColumnType type() {
    return node.type();
  }

  @Override
  public void start(PageReadStore rowGroup) {
    reader =
        new ColumnIOFactory(writer)
            .getColumnIO(schema)
            .getRecordReader(rowGroup, new GroupRecordConverter(schema));
  }

  @Override
  public Values read(int count, Conversion.Misfits misfits) {
    values.clear();
    for (int row = 0; row < count; row++) {
      cell.truncate(0);
      try {
        if (node.copy(requireNonNull(reader).read(), 0, cell)) {
          values.addString(cell.array(), 0, cell.size());
          continue;
        }
      } catch (ArithmeticException e) {
        misfits.at(row, String.valueOf(e.getMessage()));
      }
      values.addNull();
    }
    return values.view();
  }

  /** A repeated field outside any list is a list. */
  private static Node field(Type type) {
    return type.isRepetition(Type.Repetition.REPEATED) ? allOf(single(type)) : single(type);
  }

  private static Node allOf(Node element) {
    ByteWriter item = new ByteWriter();
    return new Node(
        ColumnType.array(element.type()),
        true,
        (parent, field, _, out) -> {
          for (int i = 0; i < parent.getFieldRepetitionCount(field); i++) {
            item.truncate(0);
            element.copier().copy(parent, field, i, item);
            Cells.writeItem(out, true, item);
          }
        });
  }

  private static Node single(Type type) {
    if (type.isPrimitive()) {
      return leaf(type.asPrimitiveType());
    }
    GroupType group = type.asGroupType();
    LogicalTypeAnnotation logical = group.getLogicalTypeAnnotation();
    if (LogicalTypeAnnotation.listType().equals(logical)) {
      return list(group);
    }
    if (LogicalTypeAnnotation.mapType().equals(logical)
        || logical instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation) {
      List<Node> pair = membersOf(group.getType(0).asGroupType());
      return pair.size() == 1
          ? entries(ColumnType.array(pair.get(0).type()), pair)
          : entries(ColumnType.map(pair.get(0).type(), pair.get(1).type()), pair);
    }
    List<Node> nodes = membersOf(group);
    List<Member> members = new ArrayList<>();
    nodes.forEach(n -> members.add(new Member(group.getFieldName(members.size()), n.type())));
    ByteWriter item = new ByteWriter();
    return new Node(
        ColumnType.struct(members),
        false,
        (parent, field, i, out) -> copyItems(nodes, parent.getGroup(field, i), item, out));
  }

  /** Older writers leave out the middle level. These are the format's rules for telling. */
  private static Node list(GroupType list) {
    Type repeated = list.getType(0);
    if (repeated.isPrimitive()
        || repeated.asGroupType().getFieldCount() > 1
        || repeated.asGroupType().getType(0).isRepetition(Type.Repetition.REPEATED)
        || repeated.getName().equals("array")
        || repeated.getName().equals(list.getName() + "_tuple")) {
      Node all = allOf(single(repeated));
      return new Node(
          all.type(),
          false,
          (parent, field, i, out) -> all.copy(parent.getGroup(field, i), 0, out));
    }
    List<Node> element = membersOf(repeated.asGroupType());
    return entries(ColumnType.array(element.get(0).type()), element);
  }

  private static Node entries(ColumnType type, List<Node> members) {
    ByteWriter item = new ByteWriter();
    return new Node(
        type,
        false,
        (parent, field, occurrence, out) -> {
          Group all = parent.getGroup(field, occurrence);
          for (int i = 0; i < all.getFieldRepetitionCount(0); i++) {
            Group entry = all.getGroup(0, i);
            if (type.kind() == Kind.MAP && entry.getFieldRepetitionCount(0) == 0) {
              throw new ArithmeticException("a map has a null key");
            }
            copyItems(members, entry, item, out);
          }
        });
  }

  private static List<Node> membersOf(GroupType group) {
    return group.getFields().stream().map(NestedColumn::field).toList();
  }

  private static void copyItems(List<Node> members, Group group, ByteWriter item, ByteWriter out) {
    for (int field = 0; field < members.size(); field++) {
      item.truncate(0);
      Cells.writeItem(out, members.get(field).copy(group, field, item), item);
    }
  }

  private static Node leaf(PrimitiveType type) {
    Leaf leaf = Leaf.of(type, null);
    return new Node(
        leaf.type(),
        false,
        (group, field, i, out) -> {
          switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> leaf.write(group.getBoolean(field, i) ? 1 : 0, out);
            case INT32 -> leaf.write(group.getInteger(field, i), out);
            case INT64 -> leaf.write(group.getLong(field, i), out);
            case FLOAT -> leaf.write(Float.floatToRawIntBits(group.getFloat(field, i)), out);
            case DOUBLE -> leaf.write(Double.doubleToRawLongBits(group.getDouble(field, i)), out);
            case INT96 -> leaf.write(group.getInt96(field, i), out);
            default -> leaf.write(group.getBinary(field, i), out);
          }
        });
  }
}
