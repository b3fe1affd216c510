package dev.ebla.mapreduce.avro;

import com.google.common.collect.Lists;
import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ValueCodec;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.ColumnType.Kind;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** A column type's Avro schema, and how a cell becomes a value of it. Nothing is rounded. */
record AvroType(Schema schema, Function<Bytes, Object> decoder) {
  private static final Pattern NOT_IN_NAMES = Pattern.compile("^[0-9]|[^A-Za-z0-9_]");

  /**
   * @param name for the records that a nested type needs
   */
  static AvroType of(ColumnType type, String name) {
    Function<Bytes, Object> bits = type.stored()::decode;
    return switch (type.kind()) {
      case BOOLEAN -> plain(Schema.Type.BOOLEAN, type::decode);
      case BYTE, SHORT, INT, PERIOD ->
          plain(Schema.Type.INT, bits.andThen(n -> ((Number) n).intValue()));
      // Avro has no type for a time to the nanosecond, or for a signed duration.
      case LONG, TIME, DURATION -> plain(Schema.Type.LONG, bits);
      case FLOAT -> plain(Schema.Type.FLOAT, bits);
      case DOUBLE -> plain(Schema.Type.DOUBLE, bits);
      case DATE -> plain(Schema.Type.INT, bits).as(LogicalTypes.date());
      case TIMESTAMP -> plain(Schema.Type.LONG, bits).as(LogicalTypes.timestampMicros());
      case TIMESTAMP_NTZ -> plain(Schema.Type.LONG, bits).as(LogicalTypes.localTimestampMicros());
      // Avro's own timestamps in nanoseconds end in the year 2262.
      case STRING, TIMESTAMP_NANOS, TIMESTAMP_NTZ_NANOS ->
          plain(Schema.Type.STRING, cell -> type.decode(cell).toString());
      case BINARY -> plain(Schema.Type.BYTES, AvroType::buffer);
      case DECIMAL ->
          plain(Schema.Type.BYTES, cell -> unscaled((BigDecimal) type.decode(cell)))
              .as(LogicalTypes.decimal(type.precision(), type.scale()));
      case ARRAY -> array(of(type.item(0), name));
      case MAP -> map(type, name);
      case STRUCT -> struct(type, name);
    };
  }

  /** A character that Avro does not allow becomes {@code _x} and its code in hexadecimal. */
  static String nameOf(String name) {
    return NOT_IN_NAMES
        .matcher(name)
        .replaceAll(found -> "_x%X".formatted(found.group().codePointAt(0)));
  }

  static ByteBuffer buffer(Bytes bytes) {
    return ByteBuffer.wrap(bytes.toArray());
  }

  Schema.Field field(String name, boolean nullable) {
    return nullable
        ? new Schema.Field(nameOf(name), orNull(), null, Schema.Field.NULL_DEFAULT_VALUE)
        : new Schema.Field(nameOf(name), schema);
  }

  @Nullable Object valueOf(@Nullable Bytes cell) {
    return cell == null ? null : decoder.apply(cell);
  }

  private Schema orNull() {
    return Schema.createUnion(Schema.create(Schema.Type.NULL), schema);
  }

  private AvroType as(LogicalType logical) {
    return new AvroType(logical.addToSchema(schema), decoder);
  }

  private static AvroType plain(Schema.Type type, Function<Bytes, Object> decoder) {
    return new AvroType(Schema.create(type), decoder);
  }

  private static ByteBuffer unscaled(BigDecimal number) {
    return ByteBuffer.wrap(number.unscaledValue().toByteArray());
  }

  private static AvroType array(AvroType element) {
    return new AvroType(
        Schema.createArray(element.orNull()),
        cell -> ValueCodec.split(cell).stream().map(element::valueOf).toList());
  }

  /** Avro's maps have strings for keys, so any other map is an array of entries. */
  private static AvroType map(ColumnType type, String name) {
    AvroType key = of(type.item(0), name + "_0");
    AvroType value = of(type.item(1), name + "_1");
    if (type.item(0).kind() == Kind.STRING) {
      return new AvroType(
          Schema.createMap(value.orNull()),
          cell -> {
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            pairs(cell)
                .forEach(pair -> map.put(key.valueOf(pair.get(0)), value.valueOf(pair.get(1))));
            return map;
          });
    }
    Schema entry = recordOf(name, List.of(key.field("key", false), value.field("value", true)));
    List<AvroType> both = List.of(key, value);
    return new AvroType(
        Schema.createArray(entry),
        cell -> pairs(cell).stream().map(pair -> filled(entry, both, pair)).toList());
  }

  private static List<List<@Nullable Bytes>> pairs(Bytes map) {
    return Lists.partition(ValueCodec.split(map), 2);
  }

  private static AvroType struct(ColumnType type, String name) {
    List<AvroType> types = new ArrayList<>();
    List<Schema.Field> fields = new ArrayList<>();
    for (ColumnType.Member member : type.members()) {
      AvroType each = of(member.type(), name + "_" + types.size());
      types.add(each);
      fields.add(each.field(member.name(), true));
    }
    Schema schema = recordOf(name, fields);
    return new AvroType(schema, cell -> filled(schema, types, ValueCodec.split(cell)));
  }

  static Schema recordOf(String name, List<Schema.Field> fields) {
    return Schema.createRecord(name, null, null, false, fields);
  }

  static GenericRecord filled(Schema schema, List<AvroType> types, List<@Nullable Bytes> cells) {
    GenericRecord record = new GenericData.Record(schema);
    for (int i = 0; i < types.size(); i++) {
      record.put(i, types.get(i).valueOf(cells.get(i)));
    }
    return record;
  }
}
