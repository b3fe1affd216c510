package dev.ebla.batch.load;

import dev.ebla.model.Bytes;
import dev.ebla.model.schema.TypedSchema;

/** Two rows of one load have the same key. */
public final class DuplicateKeyException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  private final String key;

  DuplicateKeyException(TypedSchema schema, Bytes key) {
    this(schema.decodeKey(key).toString());
  }

  private DuplicateKeyException(String key) {
    super("two rows in one write have the key " + key + "; nothing was written");
    this.key = key;
  }

  /** The key's parts, as text. */
  public String key() {
    return key;
  }
}
