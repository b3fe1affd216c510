package dev.ebla.storage.merge;

import dev.ebla.model.schema.Family;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.storage.entry.Entry;

/** Which cells a merge keeps. */
@FunctionalInterface
interface Retention {
  /** For cells whose timestamps are not all known yet, so that no rule can be applied. */
  Retention EVERYTHING = (family, newer, timestamp) -> true;

  /**
   * @param newer how many newer versions the cell's column has
   */
  boolean keeps(int family, int newer, long timestamp);

  /** The families' rules at time {@code now}, and at most {@code versions} of a column. */
  static Retention of(TableSchema schema, long now, int versions) {
    return (id, newer, timestamp) -> {
      if (id == Entry.ROW_FAMILY) {
        return newer == 0 && anyFamilyKeeps(schema, timestamp, now);
      }
      Family family = schema.familyById(id);
      return newer < versions && family != null && !family.rule().collects(newer, timestamp, now);
    };
  }

  /** A typed row lasts as long as a cell written with it could. */
  private static boolean anyFamilyKeeps(TableSchema schema, long timestamp, long now) {
    for (Family family : schema.families()) {
      if (!family.rule().collects(0, timestamp, now)) {
        return true;
      }
    }
    return false;
  }
}
