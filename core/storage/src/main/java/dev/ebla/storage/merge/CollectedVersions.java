package dev.ebla.storage.merge;

import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Mutation;
import dev.ebla.model.RowMutation;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes the delete of a recent version read the same whenever compactions run, under rules by which
 * a cell's fate depends on newer cells. There are two dangers:
 *
 * <ul>
 *   <li>The delete could uncover a collected cell that is still stored. So those are deleted too.
 *   <li>A later compaction of the layers below the tombstone still sees the deleted cell, and could
 *       collect an older one on its account. So those that could age into that are written again.
 * </ul>
 */
public final class CollectedVersions {
  private CollectedVersions() {}

  public static boolean couldBeUncovered(TableSchema schema, RowMutation row) {
    for (Mutation mutation : row.mutations()) {
      if (mutation instanceof Mutation.DeleteCells delete && couldUncover(schema, delete)) {
        return true;
      }
    }
    return false;
  }

  /** The mutation, after the changes that guard it. Nothing else may write the row meanwhile. */
  public static RowMutation guard(TabletView tablet, RowMutation row) throws IOException {
    List<Mutation> guarded = new ArrayList<>();
    for (Mutation mutation : row.mutations()) {
      if (mutation instanceof Mutation.DeleteCells delete
          && couldUncover(tablet.schema(), delete)) {
        addGuards(tablet, row.row(), delete, guarded);
      }
    }
    if (guarded.isEmpty()) {
      return row;
    }
    guarded.addAll(row.mutations());
    return new RowMutation(row.row(), guarded, row.upsert());
  }

  private static void addGuards(
      TabletView tablet, Bytes row, Mutation.DeleteCells delete, List<Mutation> guards)
      throws IOException {
    String family = delete.family();
    Bytes qualifier = delete.qualifier();
    GcRule rule = tablet.schema().family(family).rule();
    boolean thins = rule.parts().anyMatch(GcRule.Thinning.class::isInstance);
    Selection older =
        (thins ? Selection.NEWEST : Selection.ALL_VERSIONS)
            .column(family, qualifier)
            .during(0, delete.from());
    RowCursor cursor = tablet.scan(row, older);
    int atRisk = thins ? 1 : countedWithAge(rule);
    long oldest = delete.from();
    for (Cell cell = cursor.nextRow() ? cursor.nextCell() : null;
        cell != null;
        cell = cursor.nextCell()) {
      oldest = cell.timestamp();
      if (atRisk-- > 0) {
        guards.add(new Mutation.SetCell(family, qualifier, oldest, cell.value()));
      }
    }
    // What thinning hid lies above the next visible cell; what a limit hid, below the last.
    guards.add(
        thins && oldest < delete.from()
            ? new Mutation.DeleteCells(family, qualifier, oldest + 1, delete.from())
            : new Mutation.DeleteCells(family, qualifier, 0, oldest));
  }

  /** The largest version limit that collects a cell only once it has aged, or 0. */
  private static int countedWithAge(GcRule rule) {
    return rule.parts()
        .filter(GcRule.Intersection.class::isInstance)
        .flatMap(GcRule::parts)
        .mapToInt(part -> part instanceof GcRule.MaxVersions limit ? limit.count() : 0)
        .max()
        .orElse(0);
  }

  /** A delete from time 0 leaves nothing older, and age does not depend on other versions. */
  private static boolean couldUncover(TableSchema schema, Mutation.DeleteCells delete) {
    GcRule rule = schema.family(delete.family()).rule();
    return delete.from() > 0 && !(rule instanceof GcRule.KeepAll || rule instanceof GcRule.MaxAge);
  }
}
