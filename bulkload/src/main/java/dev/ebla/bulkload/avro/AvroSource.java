package dev.ebla.bulkload.avro;

import dev.ebla.bulkload.input.Origin;
import dev.ebla.bulkload.input.RecordSource;
import dev.ebla.bulkload.input.Records;
import dev.ebla.bulkload.input.RecordsBuilder;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Has the library hand it each record's decoder, and so builds no object for the record. */
final class AvroSource implements RecordSource {
  /** A field of the file's records. */
  record Part(String name, Schema schema, @Nullable ColumnType exported) {}

  /** Reads a record into the builder. */
  private final class Copy implements DatumReader<Boolean> {
    @Override
    public void setSchema(Schema schema) {}

    @Override
    public Boolean read(Boolean reuse, Decoder in) throws IOException {
      for (part = 0; part < values.length; part++) {
        AvroValue value = values[part];
        if (value == null) {
          GenericDatumReader.skip(parts.get(part).schema(), in);
        } else if (value.copier().copy(in, builder.cell())) {
          builder.add(fieldOf[part]);
        } else {
          builder.addNull(fieldOf[part]);
        }
      }
      builder.endRecord();
      return true;
    }
  }

  private final AvroPortion portion;
  private final DataFileReader<Boolean> reader;
  private final List<Part> parts;
  private final @Nullable AvroValue[] values;
  private final int[] fieldOf;
  private final RecordsBuilder builder;
  private int part;
  private long read;

  AvroSource(AvroPortion portion, Configuration conf, List<Field> fields) throws IOException {
    this.portion = portion;
    reader = AvroPortion.openFile(portion.file(), conf, new Copy());
    parts = partsOf(reader);
    values = new AvroValue[parts.size()];
    fieldOf = parts.stream().mapToInt(p -> Records.positionOf(p.name(), fields)).toArray();
    List<@Nullable ColumnType> types = new ArrayList<>(Collections.nCopies(fields.size(), null));
    for (int i = 0; i < values.length; i++) {
      if (fieldOf[i] >= 0) {
        AvroValue value =
            new AvroValue.Compiler(this::reject)
                .compile(parts.get(i).schema(), parts.get(i).exported());
        values[i] = value;
        types.set(fieldOf[i], value.type());
      }
    }
    builder = new RecordsBuilder(types, portion.before());
  }

  /** A file of plain values has one column, "value". An export's columns keep their own names. */
  static List<Part> partsOf(DataFileReader<?> reader) {
    Schema schema = reader.getSchema();
    if (schema.getType() != Schema.Type.RECORD) {
      return List.of(new Part("value", schema, null));
    }
    Origin origin = Origin.decode(reader.getMetaString(Origin.KEY));
    List<Field> exported = origin == null ? List.of() : origin.fields();
    return schema.getFields().stream()
        .map(f ->
            exported.size() == schema.getFields().size()
                ? new Part(exported.get(f.pos()).name(), f.schema(), exported.get(f.pos()).type())
                : new Part(f.name(), f.schema(), null))
        .toList();
  }

  private void reject(String problem) {
    builder.reject("in column '" + parts.get(part).name() + "', " + problem);
  }

  @Override
  public @Nullable Records next() throws IOException {
    if (read == 0) {
      reader.seek(portion.start());
    }
    builder.clear();
    for (; read < portion.records() && !builder.isFull(); read++) {
      reader.next(true);
    }
    return builder.take();
  }

  @Override
  public long bytesRead() {
    return (long) ((double) read / portion.records() * portion.bytes());
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
