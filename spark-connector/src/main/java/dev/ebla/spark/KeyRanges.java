package dev.ebla.spark;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.KeyCodec;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.spark.types.SparkTypes;
import dev.ebla.spark.types.ValueEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * The key ranges that can hold the rows that satisfy some predicates. Each key part is bounded on
 * its own; where a part is pinned to single values, the next part's bounds narrow them further.
 * Whatever is not understood bounds nothing, so the ranges may be too wide but never too narrow.
 */
final class KeyRanges {
  private static final int MAX_RANGES = 200_000;
  private static final Map<String, String> MIRRORED =
      Map.of("=", "=", "<=>", "<=>", "<", ">", "<=", ">=", ">", "<", ">=", "<=");

  private final Field.KeyPart part;

  /** The encodings of whole values that the predicates compare this part with. */
  private final Set<Bytes> values = new HashSet<>();

  private KeyRanges(Field.KeyPart part) {
    this.part = part;
  }

  static RowSet of(TypedSchema schema, List<Predicate> predicates) {
    List<RowRange> ranges = new ArrayList<>();
    List<Bytes> prefixes = List.of(Bytes.EMPTY);
    for (Field.KeyPart part : schema.key()) {
      KeyRanges bounds = new KeyRanges(part);
      RowSet allowed = RowSet.ALL;
      for (Predicate predicate : predicates) {
        allowed = allowed.intersect(bounds.allowedBy(predicate));
      }
      if (prefixes.size() > 1 && (long) prefixes.size() * allowed.ranges().size() > MAX_RANGES) {
        break;
      }
      List<Bytes> longer = new ArrayList<>();
      for (Bytes prefix : prefixes) {
        for (RowRange range : allowed.ranges()) {
          Bytes start = prefix.concat(range.start());
          Bytes end = range.end();
          if (bounds.values.contains(range.start())
              && range.equals(RowRange.prefix(range.start()))) {
            longer.add(start);
          } else {
            ranges.add(new RowRange(start, end == null ? prefix.prefixEnd() : prefix.concat(end)));
          }
        }
      }
      prefixes = longer;
    }
    prefixes.forEach(prefix -> ranges.add(RowRange.prefix(prefix)));
    return schema.keyLayout().rowsOf(new RowSet(ranges));
  }

  /** Ranges of this part's encoding. */
  private RowSet allowedBy(Expression expression) {
    if (!(expression instanceof Predicate predicate)) {
      return RowSet.ALL;
    }
    String name = predicate.name();
    Expression[] sides = predicate.children();
    if (name.equals("AND")) {
      return allowedBy(sides[0]).intersect(allowedBy(sides[1]));
    }
    if (name.equals("OR")) {
      return allowedBy(sides[0]).union(allowedBy(sides[1]));
    }
    if (sides.length == 2 && isValue(sides[0]) && isPart(sides[1]) && MIRRORED.containsKey(name)) {
      return compare(MIRRORED.getOrDefault(name, ""), sides[0]);
    }
    if (sides.length < 2
        || !isPart(sides[0])
        || !Arrays.stream(sides).skip(1).allMatch(this::isValue)) {
      return RowSet.ALL;
    }
    if (name.equals("IN")) {
      return new RowSet(Arrays.stream(sides).skip(1).map(v -> RowRange.prefix(encode(v))).toList());
    }
    return sides.length == 2 ? compare(name, sides[1]) : RowSet.ALL;
  }

  private RowSet compare(String operator, Expression literal) {
    Bytes value = encode(literal);
    Bytes after = value.prefixEnd();
    return switch (operator) {
      case "=", "<=>" -> RowSet.of(RowRange.prefix(value));
      case "<" -> RowSet.of(new RowRange(Bytes.EMPTY, value));
      case "<=" -> RowSet.of(new RowRange(Bytes.EMPTY, after));
      case ">" -> after == null ? RowSet.NONE : RowSet.of(RowRange.from(after));
      case ">=" -> RowSet.of(RowRange.from(value));
      case "STARTS_WITH" -> {
        byte[] start = bytesOf(literal);
        ByteWriter prefix = new ByteWriter();
        KeyCodec.writeStringPrefix(prefix, start, 0, start.length);
        yield RowSet.of(RowRange.prefix(prefix.toBytes()));
      }
      default -> RowSet.ALL;
    };
  }

  private boolean isPart(Expression expression) {
    return expression instanceof NamedReference column
        && List.of(column.fieldNames()).equals(List.of(part.name()));
  }

  private boolean isValue(Expression expression) {
    return expression instanceof Literal<?> literal
        && literal.value() != null
        && literal.dataType().equals(SparkTypes.toSpark(part.type()));
  }

  private Bytes encode(Expression literal) {
    ColumnType type = part.type();
    ByteWriter out = new ByteWriter();
    if (type.width() > 0) {
      Object[] value = {((Literal<?>) literal).value()};
      long bits =
          ByteReader.fixedAt(
              new ValueEncoder(type).cell(new GenericInternalRow(value), 0).sharedArray(),
              0,
              type.width());
      KeyCodec.writeFixed(out, type.toKeyBits(bits), type.width());
    } else {
      byte[] bytes = bytesOf(literal);
      KeyCodec.writeString(out, bytes, 0, bytes.length);
    }
    values.add(out.toBytes());
    return out.toBytes();
  }

  private static byte[] bytesOf(Expression literal) {
    Object value = ((Literal<?>) literal).value();
    return value instanceof UTF8String text ? text.getBytes() : (byte[]) value;
  }
}
