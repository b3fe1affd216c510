package dev.ebla.bulkload.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.ValueCodec;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.ColumnType.Kind;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads JSON as an array, a map or a struct. A struct's missing fields are null. */
final class NestedParser {
  /** Reads one member's values. */
  private static final class Item {
    final ByteWriter value = new ByteWriter();
    final ColumnType type;
    final TextParser text;
    final @Nullable NestedParser nested;

    Item(ColumnType type, Spelling spelling) {
      this.type = type;
      nested = type.isNested() ? new NestedParser(type, spelling) : null;
      text = new TextParser(type.isNested() ? ColumnType.STRING : type, spelling);
    }
  }

  private final ColumnType type;
  private final List<Item> items;
  private final Map<String, Integer> positions = new HashMap<>();

  NestedParser(ColumnType type, Spelling spelling) {
    this.type = type;
    items =
        type.members().stream().map(m -> new Item(m.type(), spelling.withPlainNumbers())).toList();
    for (int i = 0; i < items.size(); i++) {
      positions.put(type.members().get(i).name(), i);
    }
  }

  void parse(char[] text, int from, int to, ByteWriter out) {
    try (JsonParser json = Json.FACTORY.createParser(text, from, to - from)) {
      json.nextToken();
      read(json, out);
      if (json.nextToken() != null) {
        throw new BadValueException("there is more after the " + type);
      }
    } catch (IOException e) {
      throw new BadValueException(Json.problem(e));
    }
  }

  private void read(JsonParser json, ByteWriter out) throws IOException {
    JsonToken start = type.kind() == Kind.ARRAY ? JsonToken.START_ARRAY : JsonToken.START_OBJECT;
    if (json.currentToken() != start) {
      throw new BadValueException(
          BadValueException.quote(String.valueOf(json.getText())) + " does not start a " + type);
    }
    if (type.kind() == Kind.ARRAY) {
      while (json.nextToken() != JsonToken.END_ARRAY) {
        write(items.get(0), readItem(json, items.get(0)), out);
      }
    } else if (type.kind() == Kind.MAP) {
      readMap(json, out);
    } else {
      readStruct(json, out);
    }
  }

  private void readMap(JsonParser json, ByteWriter out) throws IOException {
    Set<Bytes> keys = new HashSet<>();
    Item keyItem = items.get(0);
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      Bytes key = keyItem.text.parse(name);
      if (keyItem.nested != null) {
        keyItem.value.truncate(0);
        keyItem.nested.parse(name.toCharArray(), 0, name.length(), keyItem.value);
        key = keyItem.value.toBytes();
      }
      if (!keys.add(key)) {
        throw twice(name);
      }
      ValueCodec.writeItem(out, key);
      json.nextToken();
      write(items.get(1), readItem(json, items.get(1)), out);
    }
  }

  private void readStruct(JsonParser json, ByteWriter out) throws IOException {
    boolean[] named = new boolean[items.size()];
    boolean[] present = new boolean[items.size()];
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      Integer position = positions.get(name);
      if (position == null) {
        throw new BadValueException(type + " has no field " + BadValueException.quote(name));
      }
      if (named[position]) {
        throw twice(name);
      }
      named[position] = true;
      json.nextToken();
      present[position] = readItem(json, items.get(position));
    }
    for (int i = 0; i < present.length; i++) {
      write(items.get(i), present[i], out);
    }
  }

  /** Leaves the current value in the item, or returns false if it is null. */
  private static boolean readItem(JsonParser json, Item item) throws IOException {
    item.value.truncate(0);
    if (json.currentToken() == JsonToken.VALUE_NULL) {
      return false;
    }
    if (item.nested != null) {
      item.nested.read(json, item.value);
    } else if (json.currentToken().isStructStart()) {
      throw new BadValueException("an array or object stands where a " + item.type + " belongs");
    } else {
      char[] text = json.getTextCharacters();
      int from = json.getTextOffset();
      item.text.parse(text, from, from + json.getTextLength(), item.value);
    }
    return true;
  }

  private static void write(Item item, boolean present, ByteWriter out) {
    Cells.writeItem(out, present, item.value);
  }

  private static BadValueException twice(String name) {
    return new BadValueException("an object names " + BadValueException.quote(name) + " twice");
  }
}
