package dev.ebla.bulkload.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.ebla.bulkload.value.Json;
import dev.ebla.bulkload.value.ValueText;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.Field;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One JSON object a line, with its nulls. */
public final class JsonExport implements RecordWriter {
  private final List<Field> fields;
  private final JsonGenerator json;

  public JsonExport(OutputStream out, List<Field> fields) throws IOException {
    this.fields = fields;
    json =
        Json.FACTORY
            .createGenerator(new BufferedWriter(new OutputStreamWriter(out, UTF_8)))
            .enable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
  }

  @Override
  public void write(List<@Nullable Bytes> cells) throws IOException {
    json.writeStartObject();
    for (int i = 0; i < fields.size(); i++) {
      json.writeFieldName(fields.get(i).name());
      ValueText.writeJson(json, fields.get(i).type(), cells.get(i));
    }
    json.writeEndObject();
    json.writeRaw('\n');
  }

  @Override
  public void close() throws IOException {
    json.close();
  }
}
