package dev.ebla.storage.vector;

import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.KeyCodec;
import java.io.Serializable;
import java.util.List;

/**
 * Rows of a typed table, column by column.
 *
 * @param keys the row keys, as {@link #keysOf} builds them from {@code keyParts}
 * @param keyParts the key's stored parts in order, with fixed-width ones as their key bits
 * @param columns the values of the columns that are being written, with null to erase
 */
public record TypedRows(Strings keys, List<Values> keyParts, List<Values> columns)
    implements Serializable {

  public static Strings keysOf(List<Values> keyParts, int rows) {
    Values[] parts = keyParts.toArray(new Values[0]);
    StringsBuilder keys = new StringsBuilder(rows, rows * Long.BYTES * (parts.length + 2));
    ByteWriter out = keys.pending();
    for (int row = 0; row < rows; row++) {
      for (Values part : parts) {
        if (part.width() > 0) {
          KeyCodec.writeFixed(out, part.numbers()[row], part.width());
        } else {
          Strings strings = part.strings();
          int at = part.stringIndex(row);
          KeyCodec.writeString(out, strings.data(), strings.offset(at), strings.length(at));
        }
      }
      keys.endString();
    }
    return keys.view();
  }
}
