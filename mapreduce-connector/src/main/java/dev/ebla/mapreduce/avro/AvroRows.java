package dev.ebla.mapreduce.avro;

import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TypedSchema;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/**
 * A table's rows as Avro records. A typed table's have its fields; any other's have {@code key} and
 * {@code cells}. Values are in Avro's underlying types, which any {@code DatumWriter} takes.
 */
public final class AvroRows {
  private static final Schema CELL =
      SchemaBuilder.record("dev.ebla.Cell")
          .fields()
          .requiredString("family")
          .requiredBytes("qualifier")
          .requiredLong("timestamp")
          .requiredBytes("value")
          .endRecord();
  private static final Schema RAW =
      SchemaBuilder.record("dev.ebla.Row")
          .fields()
          .requiredBytes("key")
          .name("cells")
          .type()
          .array()
          .items(CELL)
          .noDefault()
          .endRecord();

  private final @Nullable TypedSchema typed;
  private final List<Field> fields;
  private final List<AvroType> types = new ArrayList<>();
  private final Schema schema;

  /**
   * @param names the fields of a typed table that records have; if empty, all
   */
  public AvroRows(TableDescriptor table, List<String> names) {
    typed = names.isEmpty() ? table.schema().typed() : table.schema().requireTyped();
    if (typed == null) {
      fields = List.of();
      schema = RAW;
      return;
    }
    fields = names.isEmpty() ? typed.fields() : names.stream().map(typed::field).toList();
    String record = "dev.ebla.tables." + AvroType.nameOf("t_" + table.name());
    List<Schema.Field> declared = new ArrayList<>();
    for (Field field : fields) {
      AvroType type = AvroType.of(field.type(), record + "_" + declared.size());
      types.add(type);
      declared.add(type.field(field.name(), field instanceof Field.Column));
    }
    schema = AvroType.recordOf(record, declared);
  }

  public Schema schema() {
    return schema;
  }

  public GenericRecord record(Row row) {
    if (typed != null) {
      return record(typed.encodedValues(row, fields));
    }
    GenericRecord record = new GenericData.Record(schema);
    record.put("key", AvroType.buffer(row.key()));
    record.put("cells", row.cells().stream().map(AvroRows::cell).toList());
    return record;
  }

  /** A typed table's record, from a cell or a null for each of its fields. */
  public GenericRecord record(List<@Nullable Bytes> cells) {
    return AvroType.filled(schema, types, cells);
  }

  private static GenericRecord cell(Cell cell) {
    GenericRecord record = new GenericData.Record(CELL);
    record.put("family", cell.family());
    record.put("qualifier", AvroType.buffer(cell.qualifier()));
    record.put("timestamp", cell.timestamp());
    record.put("value", AvroType.buffer(cell.value()));
    return record;
  }
}
