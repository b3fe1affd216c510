package dev.ebla.mapreduce;

import static java.util.Objects.requireNonNull;

import dev.ebla.mapreduce.avro.AvroRows;
import dev.ebla.model.Row;
import dev.ebla.model.RowChange;
import dev.ebla.model.schema.TableDescriptor;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.mapreduce.JobContext;

/**
 * Gives mappers each row, or each change, as an Avro record. {@link EblaInputFormat.Builder#asAvro}
 * sets it up, and {@link AvroRows} has the types.
 */
public final class EblaAvroInputFormat extends SnapshotInputFormat<GenericRecord> {
  /** The schema of the records of a job that reads one table. */
  public static Schema schema(JobContext context) {
    TableInput source = InputSettings.of(context).onlySource();
    AvroRows rows = new AvroRows(source.table(), source.fields());
    return source.readsChanges() ? changeSchema(rows) : rows.schema();
  }

  @Override
  Function<RowChange, GenericRecord> values(TableInput source, TableDescriptor table) {
    AvroRows rows = new AvroRows(table, source.fields());
    if (!source.readsChanges()) {
      return insert -> rows.record(requireNonNull(insert.after()));
    }
    Schema schema = changeSchema(rows);
    return change -> {
      Row before = change.before();
      Row after = change.after();
      GenericRecord record = new GenericData.Record(schema);
      record.put("before", before == null ? null : rows.record(before));
      record.put("after", after == null ? null : rows.record(after));
      return record;
    };
  }

  /** Both rows and changes can be records. */
  @Override
  void check(InputSettings settings) {}

  private static Schema changeSchema(AvroRows rows) {
    return SchemaBuilder.record("dev.ebla.Change")
        .fields()
        .name("before")
        .type()
        .optional()
        .type(rows.schema())
        .name("after")
        .type()
        .optional()
        .type(rows.schema())
        .endRecord();
  }
}
