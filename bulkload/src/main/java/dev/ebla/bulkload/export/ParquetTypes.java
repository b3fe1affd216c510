package dev.ebla.bulkload.export;

import com.google.common.collect.Lists;
import dev.ebla.bulkload.value.BadValueException;
import dev.ebla.bulkload.value.ValueText;
import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ValueCodec;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.ColumnType.Kind;
import java.time.Instant;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Each column type's place in a Parquet file, and how its cells get there. */
final class ParquetTypes {
  private static final int WIDE_DECIMAL_BYTES = 16;
  private static final Instant FIRST_NANO = Instant.ofEpochSecond(0, Long.MIN_VALUE);
  private static final Instant LAST_NANO = Instant.ofEpochSecond(0, Long.MAX_VALUE);

  private ParquetTypes() {}

  static Type of(String name, ColumnType type, boolean required) {
    Repetition repetition = required ? Repetition.REQUIRED : Repetition.OPTIONAL;
    if (!type.isNested()) {
      Types.PrimitiveBuilder<?> leaf =
          Types.primitive(physical(type), repetition).as(logical(type));
      boolean wide = type.kind() == Kind.DECIMAL && type.width() == 0;
      return (Type) (wide ? leaf.length(WIDE_DECIMAL_BYTES) : leaf).named(name);
    }
    Types.GroupBuilder<GroupType> group = Types.buildGroup(repetition);
    if (type.kind() == Kind.ARRAY) {
      group.as(LogicalTypeAnnotation.listType());
      group.addField(
          Types.repeatedGroup().addField(of("element", type.item(0), false)).named("list"));
    } else if (type.kind() == Kind.MAP) {
      group.as(LogicalTypeAnnotation.mapType());
      group.addField(
          Types.repeatedGroup()
              .addFields(of("key", type.item(0), true), of("value", type.item(1), false))
              .named("key_value"));
    } else {
      type.members().forEach(member -> group.addField(of(member.name(), member.type(), false)));
    }
    return group.named(name);
  }

  private static PrimitiveTypeName physical(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> PrimitiveTypeName.BOOLEAN;
      case BYTE, SHORT, INT, DATE -> PrimitiveTypeName.INT32;
      case FLOAT -> PrimitiveTypeName.FLOAT;
      case DOUBLE -> PrimitiveTypeName.DOUBLE;
      case STRING, BINARY, PERIOD, DURATION -> PrimitiveTypeName.BINARY;
      case DECIMAL ->
          type.width() == 0 ? PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY : PrimitiveTypeName.INT64;
      default -> PrimitiveTypeName.INT64;
    };
  }

  /** Parquet's own interval has no sign, so periods and durations are text. */
  private static @Nullable LogicalTypeAnnotation logical(ColumnType type) {
    boolean instant = type.javaType() == Instant.class;
    return switch (type.kind()) {
      case BYTE, SHORT -> LogicalTypeAnnotation.intType(type.width() * Byte.SIZE, true);
      case DECIMAL -> LogicalTypeAnnotation.decimalType(type.scale(), type.precision());
      case DATE -> LogicalTypeAnnotation.dateType();
      case TIME -> LogicalTypeAnnotation.timeType(false, TimeUnit.NANOS);
      case TIMESTAMP, TIMESTAMP_NTZ ->
          LogicalTypeAnnotation.timestampType(instant, TimeUnit.MICROS);
      case TIMESTAMP_NANOS, TIMESTAMP_NTZ_NANOS ->
          LogicalTypeAnnotation.timestampType(instant, TimeUnit.NANOS);
      case STRING, PERIOD, DURATION -> LogicalTypeAnnotation.stringType();
      default -> null;
    };
  }

  /** Writes the fields of a group, leaving out the nulls. */
  static void writeFields(
      RecordConsumer out,
      GroupType group,
      IntFunction<ColumnType> types,
      List<@Nullable Bytes> cells) {
    for (int i = 0; i < cells.size(); i++) {
      Bytes cell = cells.get(i);
      if (cell != null) {
        out.startField(group.getFieldName(i), i);
        write(out, group.getType(i), types.apply(i), cell);
        out.endField(group.getFieldName(i), i);
      }
    }
  }

  private static void write(RecordConsumer out, Type place, ColumnType type, Bytes cell) {
    if (!type.isNested()) {
      writeLeaf(out, type, cell);
      return;
    }
    List<@Nullable Bytes> items = ValueCodec.split(cell);
    out.startGroup();
    if (type.kind() == Kind.STRUCT) {
      writeFields(out, place.asGroupType(), type::item, items);
    } else if (!items.isEmpty()) {
      GroupType entry = place.asGroupType().getType(0).asGroupType();
      out.startField(entry.getName(), 0);
      for (List<@Nullable Bytes> members : Lists.partition(items, type.members().size())) {
        out.startGroup();
        writeFields(out, entry, type::item, members);
        out.endGroup();
      }
      out.endField(entry.getName(), 0);
    }
    out.endGroup();
  }

  private static void writeLeaf(RecordConsumer out, ColumnType type, Bytes cell) {
    byte[] bytes = cell.sharedArray();
    long bits = type.width() == 0 ? 0 : ByteReader.fixedAt(bytes, 0, type.width());
    switch (type.kind()) {
      case BOOLEAN -> out.addBoolean(bits != 0);
      case BYTE, SHORT, INT, DATE -> out.addInteger((int) bits);
      case FLOAT -> out.addFloat(Float.intBitsToFloat((int) bits));
      case DOUBLE -> out.addDouble(Double.longBitsToDouble(bits));
      case STRING, BINARY -> out.addBinary(Binary.fromConstantByteArray(bytes));
      case PERIOD, DURATION -> out.addBinary(Binary.fromString(ValueText.text(type, cell)));
      case TIMESTAMP_NANOS, TIMESTAMP_NTZ_NANOS ->
          out.addLong(nanos(ValueCodec.readNanos(bytes, 0, bytes.length)));
      default -> {
        if (type.width() > 0) {
          out.addLong(bits);
        } else {
          // A wide decimal is stored with its sign bit flipped.
          byte[] unscaled = cell.toArray();
          unscaled[0] ^= Byte.MIN_VALUE;
          out.addBinary(Binary.fromConstantByteArray(unscaled));
        }
      }
    }
  }

  private static long nanos(Instant time) {
    if (time.isBefore(FIRST_NANO) || time.isAfter(LAST_NANO)) {
      throw new BadValueException("Parquet has no timestamp in nanoseconds for " + time);
    }
    // This may wrap on the way, but not in the end.
    return time.getEpochSecond() * 1_000_000_000 + time.getNano();
  }
}
