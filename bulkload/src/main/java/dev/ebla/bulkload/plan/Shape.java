package dev.ebla.bulkload.plan;

import com.google.common.base.Strings;
import dev.ebla.model.schema.Family;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What a load will write.
 *
 * @param schema the table's, once it has any new columns
 * @param isNew whether the load creates the table
 * @param fields the key, and the columns that the input has; for raw cells, {@link
 *     CellRecords#FIELDS}
 * @param added the columns that an existing table gains
 * @param cells whether each record is a raw cell, rather than a row
 * @param ragged whether some records omit columns that others have
 * @param remarks by a column's name, why it has its type, where that may surprise
 */
public record Shape(
    TableSchema schema,
    boolean isNew,
    List<Field> fields,
    List<Field> added,
    boolean cells,
    boolean ragged,
    Map<String, String> remarks) {
  /** The schema as lines of text. */
  public List<String> describe() {
    if (cells) {
      return List.of(
          "raw cells of the families " + schema.families().stream().map(Family::name).toList());
    }
    int width = fields.stream().mapToInt(field -> field.name().length()).max().orElse(0);
    List<String> lines = new ArrayList<>();
    for (Field field : fields) {
      List<String> notes = new ArrayList<>();
      if (field instanceof Field.KeyPart part) {
        notes.add("key part " + (part.position() + 1));
      }
      if (added.contains(field)) {
        notes.add("new");
      }
      if (remarks.containsKey(field.name())) {
        notes.add(remarks.get(field.name()));
      }
      lines.add(
          Strings.padEnd(field.name(), width + 2, ' ')
              + field.type()
              + (notes.isEmpty() ? "" : "  (" + String.join("; ", notes) + ")"));
    }
    return List.copyOf(lines);
  }
}
