package dev.ebla.bulkload.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;

/** The one dialect of JSON that loads read and exports write. */
public final class Json {
  /** Python writes NaN bare. A schema's types nest 64 deep at most. */
  public static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .rootValueSeparator("")
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(64)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private Json() {}

  /** Why some text is not JSON, without the parser's account of where it was. */
  public static String problem(IOException failure) {
    String cause =
        failure instanceof JsonProcessingException json
            ? json.getOriginalMessage()
            : failure.toString();
    return "it is not JSON: " + cause.replaceFirst("(?s) *\\([^(]*\\[Source.*|\n.*", "");
  }
}
