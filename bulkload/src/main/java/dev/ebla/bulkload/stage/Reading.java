package dev.ebla.bulkload.stage;

import dev.ebla.bulkload.value.Spelling;
import dev.ebla.model.schema.Field;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * What to make of the input's records.
 *
 * @param fields every key part, and the columns that the load writes
 * @param rowNumber the name of the field that takes each record's number, if one does
 * @param prefix what every key must start with, if the load overwrites only those rows
 * @param rejectsFolder where tasks put bad records; null if one fails the load
 */
public record Reading(
    List<Field> fields,
    Spelling spelling,
    @Nullable String rowNumber,
    @Nullable Prefix prefix,
    @Nullable Path rejectsFolder)
    implements Serializable {
  Reading ofKeysAlone() {
    List<Field> key = fields.stream().filter(Field.KeyPart.class::isInstance).toList();
    return new Reading(key, spelling, rowNumber, null, null);
  }
}
