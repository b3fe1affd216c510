package dev.ebla.batch;

import dev.ebla.model.RowSet;
import org.jspecify.annotations.Nullable;

/**
 * What a load does besides writing its rows.
 *
 * @param overwrite the rows that are removed, in the same atomic step
 * @param loadId of all loads into a table with one id, only the first to commit changes it
 */
public record LoadOptions(RowSet overwrite, @Nullable String loadId) {
  public LoadOptions {
    if (loadId != null && loadId.isEmpty()) {
      throw new IllegalArgumentException("a load id must not be empty");
    }
  }

  /** Keeps the rows that the load does not mention. */
  public static LoadOptions upsert() {
    return new LoadOptions(RowSet.NONE, null);
  }

  public LoadOptions overwriting(RowSet rows) {
    return new LoadOptions(rows, loadId);
  }

  public LoadOptions withLoadId(String id) {
    return new LoadOptions(overwrite, id);
  }
}
