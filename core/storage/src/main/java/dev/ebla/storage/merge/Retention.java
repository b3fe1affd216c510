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
   * If false, it is false for every older cell of the column too.
   *
   * @param newer how many newer versions the cell's column has
   */
  boolean keeps(int family, int newer, long timestamp);

  /** Whether a cell that {@link #keeps} passes is too close to its column's next newer one. */
  default boolean thins(int family, long newerTimestamp, long timestamp) {
    return false;
  }

  /** The last time at which a cell that is kept now is surely still kept. */
  default long keptUntil(int family, long timestamp) {
    return Long.MAX_VALUE;
  }

  /** The families' rules at time {@code now}, and at most {@code versions} of a column. */
  static Retention of(TableSchema schema, long now, int versions) {
    return new Rules(schema, now, versions);
  }

  /** A typed row's marker lasts as long as a cell written with it could. */
  record Rules(TableSchema schema, long now, int versions) implements Retention {
    @Override
    public boolean keeps(int id, int newer, long timestamp) {
      if (id == Entry.ROW_FAMILY) {
        return newer == 0 && anyFamilyKeeps(timestamp);
      }
      Family family = schema.familyById(id);
      return newer < versions
          && family != null
          && !family.rule().collects(newer, timestamp, family.clock(now));
    }

    @Override
    public boolean thins(int id, long newerTimestamp, long timestamp) {
      Family family = schema.familyById(id);
      return family != null && family.rule().thins(newerTimestamp, timestamp, family.clock(now));
    }

    @Override
    public long keptUntil(int id, long timestamp) {
      long until = Long.MAX_VALUE;
      for (Family family : schema.families()) {
        if (id == family.id() || id == Entry.ROW_FAMILY) {
          until = Math.min(until, family.rule().unchangedUntil(timestamp, family.clock(now)));
        }
      }
      return until;
    }

    private boolean anyFamilyKeeps(long timestamp) {
      for (Family family : schema.families()) {
        if (!family.rule().collects(0, timestamp, family.clock(now))) {
          return true;
        }
      }
      return false;
    }
  }
}
