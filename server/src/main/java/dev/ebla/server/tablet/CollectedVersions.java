package dev.ebla.server.tablet;

import dev.ebla.model.Cell;
import dev.ebla.model.Mutation;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.storage.merge.TabletView;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Keeps a delete from uncovering versions that a rule has collected. Under "newest n", removing a
 * recent version would bring back an older one, or not, depending on whether a compaction had run.
 * So such a delete also removes everything older than the oldest version that can be seen.
 */
final class CollectedVersions {
  private CollectedVersions() {}

  static boolean couldBeUncovered(TableSchema schema, RowMutation row) {
    for (Mutation mutation : row.mutations()) {
      if (mutation instanceof Mutation.DeleteCells delete && couldUncover(schema, delete)) {
        return true;
      }
    }
    return false;
  }

  /** The mutation with those deletes first. Nothing else may write the row meanwhile. */
  static RowMutation deleteToo(TabletView tablet, RowMutation row) throws IOException {
    List<Mutation> mutations = new ArrayList<>();
    Set<Selection> columns = new HashSet<>();
    for (Mutation mutation : row.mutations()) {
      if (mutation instanceof Mutation.DeleteCells delete
          && couldUncover(tablet.schema(), delete)) {
        Selection column = Selection.ALL_VERSIONS.column(delete.family(), delete.qualifier());
        if (columns.add(column)) {
          List<Cell> seen = tablet.get(row.row(), column).map(Row::cells).orElse(List.of());
          long oldest = seen.isEmpty() ? Long.MAX_VALUE : seen.get(seen.size() - 1).timestamp();
          mutations.add(new Mutation.DeleteCells(delete.family(), delete.qualifier(), 0, oldest));
        }
      }
    }
    mutations.addAll(row.mutations());
    return new RowMutation(row.row(), mutations, row.upsert());
  }

  /** A delete from time 0 leaves nothing older, and age does not depend on other versions. */
  private static boolean couldUncover(TableSchema schema, Mutation.DeleteCells delete) {
    GcRule rule = schema.family(delete.family()).rule();
    return delete.from() > 0 && !(rule instanceof GcRule.KeepAll || rule instanceof GcRule.MaxAge);
  }
}
