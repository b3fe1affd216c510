package dev.ebla.bulkload.avro;

import static java.util.Objects.requireNonNullElse;

import dev.ebla.bulkload.value.Cells;
import dev.ebla.bulkload.value.Spelling;
import dev.ebla.bulkload.value.TextParser;
import dev.ebla.model.Bytes;
import dev.ebla.model.Limits;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.ColumnType.Kind;
import dev.ebla.model.schema.ColumnType.Member;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * How values of one Avro schema go from the decoder straight into cells. One thread uses it at a
 * time.
 */
record AvroValue(ColumnType type, Copier copier) {
  @FunctionalInterface
  interface Copier {
    /** Appends the next value, or returns false if it is null. */
    boolean copy(Decoder in, ByteWriter out) throws IOException;
  }

  @FunctionalInterface
  private interface Present {
    void copy(Decoder in, ByteWriter out) throws IOException;
  }

  /** Compiles schemas. */
  static final class Compiler {
    private final Set<String> openRecords = new HashSet<>();
    private final Consumer<String> misfits;

    /**
     * @param misfits told of a value that does not fit its type, which is then read as null
     */
    Compiler(Consumer<String> misfits) {
      this.misfits = misfits;
    }

    /**
     * @param exported the type that the values had before an export wrote them; otherwise null
     */
    AvroValue compile(Schema schema, @Nullable ColumnType exported) {
      return switch (schema.getType()) {
        case NULL -> new AvroValue(ColumnType.STRING, (in, out) -> false);
        case BOOLEAN -> of(ColumnType.BOOLEAN, (in, out) -> out.writeBoolean(in.readBoolean()));
        case INT, LONG -> integer(schema, exported);
        case FLOAT ->
            of(
                ColumnType.FLOAT,
                (in, out) -> out.writeFixed(Float.floatToRawIntBits(in.readFloat()), Float.BYTES));
        case DOUBLE ->
            of(
                ColumnType.DOUBLE,
                (in, out) ->
                    out.writeFixed(Double.doubleToRawLongBits(in.readDouble()), Double.BYTES));
        case STRING -> string(exported);
        case ENUM -> symbol(schema);
        case BYTES, FIXED -> bytes(schema);
        case ARRAY -> array(schema, exported);
        case MAP -> map(schema, exported);
        case RECORD -> struct(schema, exported);
        case UNION -> union(schema, exported);
      };
    }

    private AvroValue of(ColumnType type, Present value) {
      return new AvroValue(
          type,
          (in, out) -> {
            try {
              value.copy(in, out);
              return true;
            } catch (ArithmeticException | NumberFormatException e) {
              misfits.accept(String.valueOf(e.getMessage()));
              return false;
            }
          });
    }

    /** Avro encodes an int as it does a long. */
    private AvroValue integer(Schema schema, @Nullable ColumnType exported) {
      LogicalType logical = schema.getLogicalType();
      String name = logical == null || exported != null ? "" : logical.getName();
      if (!name.contains("time")) {
        ColumnType plain = schema.getType() == Schema.Type.INT ? ColumnType.INT : ColumnType.LONG;
        ColumnType type =
            requireNonNullElse(exported, name.equals("date") ? ColumnType.DATE : plain);
        int width = type.width();
        return of(type, (in, out) -> out.writeFixed(in.readLong(), width));
      }
      boolean nanos = name.endsWith("nanos");
      TimeUnit unit =
          name.endsWith("millis")
              ? TimeUnit.MILLISECONDS
              : nanos ? TimeUnit.NANOSECONDS : TimeUnit.MICROSECONDS;
      ColumnType type =
          name.startsWith("time-")
              ? ColumnType.TIME
              : Cells.timestamp(!name.startsWith("local"), unit);
      return of(type, (in, out) -> Cells.writeTime(out, type, in.readLong(), unit));
    }

    private AvroValue string(@Nullable ColumnType exported) {
      Utf8 text = new Utf8();
      if (exported == null || exported.kind() == Kind.STRING) {
        return of(
            ColumnType.STRING,
            (in, out) -> out.writeRaw(in.readString(text).getBytes(), 0, text.getByteLength()));
      }
      TextParser parser = new TextParser(exported, Spelling.PLAIN);
      return of(exported, (in, out) -> Cells.write(out, parser.parse(in.readString())));
    }

    private AvroValue symbol(Schema schema) {
      List<Bytes> symbols = schema.getEnumSymbols().stream().map(Bytes::utf8).toList();
      return of(ColumnType.STRING, (in, out) -> Cells.write(out, symbols.get(in.readEnum())));
    }

    private AvroValue bytes(Schema schema) {
      Utf8 buffer = new Utf8();
      boolean fixed = schema.getType() == Schema.Type.FIXED;
      Present raw =
          (in, out) -> {
            if (fixed) {
              int start = out.extend(schema.getFixedSize());
              in.readFixed(out.array(), start, schema.getFixedSize());
            } else {
              out.writeRaw(in.readString(buffer).getBytes(), 0, buffer.getByteLength());
            }
          };
      LogicalType logical = schema.getLogicalType();
      ByteWriter value = new ByteWriter();
      if (logical instanceof LogicalTypes.Decimal decimal) {
        ColumnType type = ColumnType.decimal(decimal.getPrecision(), decimal.getScale());
        return of(
            type,
            (in, out) -> {
              value.truncate(0);
              raw.copy(in, value);
              Cells.writeDecimal(out, type, new BigInteger(value.array(), 0, value.size()));
            });
      }
      if (logical != null && logical.getName().equals("uuid")) {
        return of(
            ColumnType.STRING,
            (in, out) -> {
              value.truncate(0);
              raw.copy(in, value);
              Cells.writeUuid(out, ByteBuffer.wrap(value.array()));
            });
      }
      return of(ColumnType.BINARY, raw);
    }

    private AvroValue array(Schema schema, @Nullable ColumnType exported) {
      // An export writes a map whose keys are not strings as an array of entries.
      if (exported != null && exported.kind() == Kind.MAP) {
        List<Schema.Field> entry = schema.getElementType().getFields();
        List<AvroValue> pair =
            List.of(
                compile(entry.get(0).schema(), exported.item(0)),
                compile(entry.get(1).schema(), exported.item(1)));
        return repeated(exported, pair);
      }
      AvroValue element = compile(schema.getElementType(), item(exported, 0));
      return repeated(ColumnType.array(element.type), List.of(element));
    }

    private AvroValue map(Schema schema, @Nullable ColumnType exported) {
      AvroValue value = compile(schema.getValueType(), item(exported, 1));
      return repeated(ColumnType.map(ColumnType.STRING, value.type), List.of(string(null), value));
    }

    /** Avro encodes a map as it does an array of keys and values. */
    private AvroValue repeated(ColumnType type, List<AvroValue> members) {
      ByteWriter item = new ByteWriter();
      return of(
          type,
          (in, out) -> {
            for (long left = in.readArrayStart();
                left > 0;
                left = left > 1 ? left - 1 : in.arrayNext()) {
              copyItems(members, in, item, out);
              Limits.check("a value", out.size(), Limits.VALUE_BYTES);
            }
          });
    }

    private AvroValue struct(Schema schema, @Nullable ColumnType exported) {
      if (!openRecords.add(schema.getFullName())) {
        throw new IllegalArgumentException("the record " + schema.getName() + " contains itself");
      }
      List<AvroValue> values = new ArrayList<>();
      List<Member> members = new ArrayList<>();
      for (Schema.Field field : schema.getFields()) {
        values.add(compile(field.schema(), item(exported, field.pos())));
        members.add(new Member(field.name(), values.get(field.pos()).type));
      }
      openRecords.remove(schema.getFullName());
      ByteWriter item = new ByteWriter();
      return of(
          requireNonNullElse(exported, ColumnType.struct(members)),
          (in, out) -> copyItems(values, in, item, out));
    }

    private AvroValue union(Schema schema, @Nullable ColumnType exported) {
      List<Schema> real =
          schema.getTypes().stream().filter(s -> s.getType() != Schema.Type.NULL).toList();
      int[] positions = schema.getTypes().stream().mapToInt(real::indexOf).toArray();
      Set<Schema.Type> kinds =
          real.stream()
              .map(s -> s.getLogicalType() == null ? s.getType() : Schema.Type.UNION)
              .collect(Collectors.toSet());
      if (real.size() == 2 && kinds.equals(Set.of(Schema.Type.INT, Schema.Type.LONG))) {
        return nullable(positions, integer(Schema.create(Schema.Type.LONG), null));
      }
      if (real.size() == 2 && kinds.equals(Set.of(Schema.Type.FLOAT, Schema.Type.DOUBLE))) {
        return new AvroValue(
            ColumnType.DOUBLE,
            (in, out) -> {
              int branch = positions[in.readIndex()];
              if (branch >= 0) {
                boolean single = real.get(branch).getType() == Schema.Type.FLOAT;
                double value = single ? in.readFloat() : in.readDouble();
                out.writeFixed(Double.doubleToRawLongBits(value), Double.BYTES);
              }
              return branch >= 0;
            });
      }
      if (real.size() > 1) {
        return oneOf(real, positions);
      }
      return nullable(
          positions,
          compile(real.isEmpty() ? Schema.create(Schema.Type.NULL) : real.get(0), exported));
    }

    private static AvroValue nullable(int[] positions, AvroValue value) {
      return new AvroValue(
          value.type, (in, out) -> positions[in.readIndex()] >= 0 && value.copier.copy(in, out));
    }

    /** A struct with a field for each branch, of which one is set. */
    private AvroValue oneOf(List<Schema> real, int[] positions) {
      List<AvroValue> branches = real.stream().map(branch -> compile(branch, null)).toList();
      boolean clash = real.stream().map(Schema::getName).distinct().count() < real.size();
      List<Member> members = new ArrayList<>();
      for (Schema branch : real) {
        String name = clash ? branch.getFullName() : branch.getName();
        members.add(new Member(name, branches.get(members.size()).type));
      }
      ByteWriter item = new ByteWriter();
      return new AvroValue(
          ColumnType.struct(members),
          (in, out) -> {
            int chosen = positions[in.readIndex()];
            for (int i = 0; chosen >= 0 && i < branches.size(); i++) {
              item.truncate(0);
              Cells.writeItem(out, i == chosen && branches.get(i).copier.copy(in, item), item);
            }
            return chosen >= 0;
          });
    }

    private static void copyItems(
        List<AvroValue> members, Decoder in, ByteWriter item, ByteWriter out) throws IOException {
      for (AvroValue member : members) {
        item.truncate(0);
        Cells.writeItem(out, member.copier.copy(in, item), item);
      }
    }

    private static @Nullable ColumnType item(@Nullable ColumnType exported, int position) {
      return exported == null ? null : exported.item(position);
    }
  }
}
