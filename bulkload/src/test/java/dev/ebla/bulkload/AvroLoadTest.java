package dev.ebla.bulkload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.model.schema.ColumnType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroLoadTest {
  @RegisterExtension final Fixture f = new Fixture();

  /** A block for each record. Both arguments are Avro's JSON, with single quotes. */
  private byte[] avro(String fields, String... records) throws IOException {
    Schema schema =
        new Schema.Parser()
            .parse(("{'type':'record','name':'R','fields':[" + fields + "]}").replace('\'', '"'));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataFileWriter<Object> out = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      out.setCodec(CodecFactory.snappyCodec()).create(schema, bytes);
      for (String record : records) {
        out.append(
            new GenericDatumReader<>(schema)
                .read(null, DecoderFactory.get().jsonDecoder(schema, record.replace('\'', '"'))));
        out.sync();
      }
    }
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          ['null','int','long'] => {'int':-7} => LONG => -7
          ['float','double'] => {'float':0.5} => DOUBLE => 0.5
          ['string','null'] => null => STRING => null
          ['null','string','int'] => {'int':3} => STRUCT<string:STRING,int:INT> => {string=null, int=3}
          {'type':'enum','name':'E','symbols':['A','B']} => 'B' => STRING => B
          {'type':'fixed','name':'F','size':2} => 'ab' => BINARY => ab
          {'type':'bytes','logicalType':'decimal','precision':4,'scale':2} => '\\u00ff\\u0000' => DECIMAL(4,2) => -2.56
          {'type':'int','logicalType':'date'} => -1 => DATE => 1969-12-31
          {'type':'int','logicalType':'time-millis'} => 1500 => TIME => 00:00:01.500
          {'type':'long','logicalType':'timestamp-millis'} => -1 => TIMESTAMP => 1969-12-31T23:59:59.999Z
          {'type':'long','logicalType':'local-timestamp-nanos'} => -1 => TIMESTAMP_NTZ_NANOS => 1969-12-31T23:59:59.999999999
          {'type':'map','values':{'type':'array','items':'int'}} => {'a':[1,2]} => MAP<STRING,ARRAY<INT>> => {a=[1, 2]}
          """)
  void eachTypeMaps(String schema, String value, String type, String shown) throws IOException {
    byte[] file =
        avro(
            "{'name':'v','type':" + schema + "},{'name':'k','type':'int'}",
            "{'v':" + value + ",'k':1}");
    f.load(f.file("no-extension", file)).key("k").run(f.client);
    assertThat(f.types(f.table)).isEqualTo("v " + type + ", k INT");
    assertThat(f.rows()).containsExactly(shown + "|1");
  }

  @Test
  void aValueIsConvertedToTheTablesTypeOrNamedByItsRecord() throws IOException {
    byte[] file =
        avro(
            "{'name':'k','type':'int'},{'name':'v','type':'long'}",
            "{'k':1,'v':5}",
            "{'k':2,'v':6}",
            "{'k':3,'v':300}");
    Input input = f.file("a.avro", file).portionBytes(1);
    f.refused(f.load(input).key("k").type("v", ColumnType.BYTE))
        .hasMessageContaining("a.avro, record 3: in column 'v', '300' is not");
    f.load(input)
        .key("k")
        .type("k", ColumnType.STRING)
        .type("v", ColumnType.BYTE)
        .rejects(f.path("r"))
        .run(f.client);
    assertThat(f.rows()).containsExactly("1|5", "2|6");
    assertThat(f.folder.resolve("r"))
        .content()
        .contains("\"record\":3", "\"values\":{\"k\":\"3\",\"v\":\"300\"}");
  }

  @Test
  void aFileThatIsCutShortIsRefused() throws IOException {
    byte[] file = avro("{'name':'k','type':'int'}", "{'k':1}", "{'k':2}");
    for (int missing : new int[] {1, 17, 23}) {
      f.refused(f.load(f.file("a.avro", Arrays.copyOf(file, file.length - missing))).key("k"))
          .hasMessageContaining("cut short");
    }
  }

  @Test
  void aRecursiveColumnIsRefusedUnlessItIsIgnored() throws IOException {
    Input input =
        f.file(
            "a.avro",
            avro(
                "{'name':'next','type':['null','R']},{'name':'k','type':'int'}",
                "{'next':{'R':{'next':null,'k':9}},'k':1}"));
    f.refused(f.load(input).key("k"))
        .hasMessageContainingAll("contains itself", "--ignore-column next");
    f.load(input.ignoreColumn("next")).key("k").run(f.client);
    assertThat(f.rows()).containsExactly("1");
  }
}
