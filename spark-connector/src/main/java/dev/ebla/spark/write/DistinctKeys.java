package dev.ebla.spark.write;

import dev.ebla.model.Bytes;
import dev.ebla.model.schema.TableSchema;

/** Refuses a typed key that comes twice in a row. */
final class DistinctKeys {
  private final TableSchema schema;
  private Bytes last = Bytes.EMPTY;

  DistinctKeys(TableSchema schema) {
    this.schema = schema;
  }

  void add(Bytes key) {
    if (key.equals(last)) {
      throw schema.requireTyped().duplicateKey(key);
    }
    last = key;
  }
}
