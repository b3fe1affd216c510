package dev.ebla.bulkload.stage;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.ebla.bulkload.input.Portion;
import dev.ebla.bulkload.input.Records;
import dev.ebla.bulkload.value.BadValueException;
import dev.ebla.bulkload.value.Json;
import dev.ebla.bulkload.value.ValueText;
import dev.ebla.model.Bytes;
import dev.ebla.storage.FileSystems;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Deals with one share's bad records: fails on the first, or writes each as a line of JSON. */
final class Rejects implements Closeable {
  private final Reading reading;
  private final Configuration conf;
  private @Nullable Path file;
  private @Nullable JsonGenerator json;
  private long count;

  Rejects(Reading reading, Configuration conf) {
    this.reading = reading;
    this.conf = conf;
  }

  void add(Portion portion, Records records) throws IOException {
    for (Map.Entry<Integer, String> problem : records.problems().entrySet()) {
      long place = records.place(problem.getKey());
      if (reading.rejectsFolder() == null) {
        throw portion.failure(place, problem.getValue() + Records.REMEDY);
      }
      JsonGenerator out = output(reading.rejectsFolder());
      out.writeStartObject();
      out.writeStringField("file", portion.file().toString());
      out.writeNumberField(portion.unit(), place);
      out.writeStringField("cause", problem.getValue());
      String text = records.text(problem.getKey());
      if (text == null) {
        writeValues(out, records, problem.getKey());
      } else {
        out.writeStringField("text", text);
      }
      out.writeEndObject();
      out.writeRaw('\n');
      count++;
    }
  }

  private void writeValues(JsonGenerator out, Records records, int record) throws IOException {
    out.writeObjectFieldStart("values");
    for (int field = 0; field < reading.fields().size(); field++) {
      Records.Column column = records.column(field);
      if (column != null) {
        Bytes value = column.values().isNull(record) ? null : column.values().bytes(record);
        out.writeFieldName(reading.fields().get(field).name());
        try {
          out.writeString(value == null ? null : ValueText.text(column.type(), value));
        } catch (BadValueException notUtf8) {
          out.writeString(String.valueOf(value));
        }
      }
    }
    out.writeEndObject();
  }

  private JsonGenerator output(Path folder) throws IOException {
    if (json == null) {
      file = new Path(folder, UUID.randomUUID() + ".jsonl");
      OutputStream out = FileSystems.shared(file.toUri(), conf).create(file);
      json = Json.FACTORY.createGenerator(out).enable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
    }
    return json;
  }

  Outcome outcome(int share, long records) {
    SortedMap<Integer, Path> files = new TreeMap<>();
    if (file != null) {
      files.put(share, file);
    }
    return new Outcome(List.of(), records, count, 0, files);
  }

  @Override
  public void close() throws IOException {
    if (json != null) {
      json.close();
    }
  }
}
