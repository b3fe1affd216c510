package dev.ebla.bulkload.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.ebla.bulkload.input.InputOptions;
import dev.ebla.bulkload.value.BadValueException;
import dev.ebla.bulkload.value.Guess;
import dev.ebla.bulkload.value.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads one JSON object a line. Each line is parsed alone, so a bad one spoils no other. */
final class JsonScanner implements TextScanner {
  private final TextPortion portion;
  private final BufferedReader lines;
  private final List<String> names = new ArrayList<>();
  private final Map<String, Integer> bySpelling = new HashMap<>();
  private final Map<String, Integer> byFoldedName = new HashMap<>();
  private final BitSet inRecord = new BitSet();
  private final List<String> texts = new ArrayList<>();
  private long line;
  private boolean started;

  JsonScanner(TextPortion portion, Reader text) {
    this.portion = portion;
    lines = new BufferedReader(text, 64 << 10);
    line = portion.range().firstLine() - 1;
    started = portion.range().start() > 0;
  }

  @Override
  public void fill(TextBlock block) throws IOException {
    texts.clear();
    if (!started) {
      start();
    }
    while (!block.isFull()) {
      String text = lines.readLine();
      if (text == null) {
        return;
      }
      line++;
      if (!text.isBlank()) {
        texts.add(text);
        scan(text.toCharArray(), block);
        block.endRecord(line);
      }
    }
  }

  /** A file that is one array may be one line, and larger than the heap. */
  private void start() throws IOException {
    started = true;
    while (line < portion.options().skipLines() && lines.readLine() != null) {
      line++;
    }
    lines.mark(1);
    if (lines.read() == '[') {
      throw portion.failure(
          line + 1, "it is a JSON array; write one object a line, as jq -c '.[]' does");
    }
    lines.reset();
  }

  private void scan(char[] text, TextBlock block) {
    inRecord.clear();
    int base = block.append(text, 0, text.length);
    try (JsonParser json = Json.FACTORY.createParser(text)) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        block.reject("it is not a JSON object");
        return;
      }
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        int column = columnOf(name);
        if (inRecord.get(column)) {
          block.reject("it names " + BadValueException.quote(name) + " twice");
          return;
        }
        inRecord.set(column);
        addValue(json, column, base, block);
      }
      if (json.nextToken() != null) {
        block.reject("there is more after the object; write one a line");
      }
    } catch (IOException e) {
      block.reject(Json.problem(e) + "; each line must be one whole object");
    }
  }

  private static void addValue(JsonParser json, int column, int base, TextBlock block)
      throws IOException {
    JsonToken token = json.nextToken();
    if (token == JsonToken.VALUE_NULL) {
      block.addField(column, TextBlock.NULL, base, base);
    } else if (token.isStructStart()) {
      int start = (int) json.currentTokenLocation().getCharOffset();
      int end = (int) json.skipChildren().currentTokenLocation().getCharOffset() + 1;
      block.addField(column, TextBlock.JSON_NESTED, base + start, base + end);
    } else {
      char[] text = json.getTextCharacters();
      int length = json.getTextLength();
      int start = block.append(text, json.getTextOffset(), json.getTextOffset() + length);
      int kind = token == JsonToken.VALUE_STRING ? TextBlock.JSON_STRING : TextBlock.JSON_LITERAL;
      block.addField(column, kind, start, start + length);
    }
  }

  private int columnOf(String name) {
    Integer column = bySpelling.get(name);
    if (column == null) {
      if (name.isEmpty() || !UTF_8.newEncoder().canEncode(name)) {
        throw portion.failure(line, "a key is empty, or not valid in the file's encoding");
      }
      if (bySpelling.size() >= Guess.MOST_FIELDS) {
        throw portion.failure(
            line,
            "the objects have over " + Guess.MOST_FIELDS + " different keys, too many columns");
      }
      column = byFoldedName.computeIfAbsent(InputOptions.fold(name), folded -> names.size());
      if (column == names.size()) {
        names.add(name);
      }
      bySpelling.put(name, column);
    }
    return column;
  }

  @Override
  public List<String> names() {
    return names;
  }

  @Override
  public String text(TextBlock block, int record) {
    return texts.get(record);
  }
}
