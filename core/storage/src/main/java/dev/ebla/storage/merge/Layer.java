package dev.ebla.storage.merge;

import dev.ebla.model.Bytes;
import dev.ebla.storage.entry.LayerCursor;
import java.util.Objects;

/**
 * A layer's place in the stack.
 *
 * @param depth 0 for the newest
 * @param groupId its locality group, or {@link #ALL_GROUPS}
 */
record Layer(LayerCursor cursor, int depth, int groupId) implements Comparable<Layer> {
  static final int ALL_GROUPS = -1;

  /** The cursor's row, which must exist. */
  Bytes row() {
    return Objects.requireNonNull(cursor.row());
  }

  /** Groups are stacked apart, so one's row tombstone says nothing about another's layers. */
  boolean isAbove(Layer other) {
    return depth < other.depth && (groupId == ALL_GROUPS || groupId == other.groupId);
  }

  @Override
  public int compareTo(Layer other) {
    int order = row().compareTo(other.row());
    return order != 0 ? order : Integer.compare(depth, other.depth);
  }
}
