package dev.ebla.batch.query;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Family;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.KeyLayout;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.merge.TabletView;
import dev.ebla.storage.sstable.BlockSummary;
import dev.ebla.storage.sstable.SSTableStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Narrows a typed scan to the rows of blocks whose bounds let a condition hold.
 *
 * <p>It drops row ranges, never a block of one layer alone. A merged row's value comes from some
 * layer, whose block then keeps the row in range, and there all layers are read. So an old version
 * cannot come back, and locality groups stay in step.
 */
final class BlockSkipping {
  private final List<Field> fields;
  private final Condition condition;
  private long blocksRead;
  private long blocksSkipped;

  /**
   * @param fields those that the scan reads
   */
  BlockSkipping(List<Field> fields, Condition condition) {
    this.fields = fields;
    this.condition = condition;
  }

  Reading.Blocks blocks() {
    return new Reading.Blocks(blocksRead, blocksSkipped);
  }

  RowSet narrow(TabletView view, RowSet rows) throws IOException {
    Map<Integer, List<BlockSummary>> groups = new LinkedHashMap<>();
    for (int group : groupsOf(view.schema(), fields)) {
      groups.put(group, blocksOf(view.store(), view.stack().ofGroup(group), rows));
    }
    RowSet kept = rows.intersect(mayPass(condition, view.schema(), groups));
    for (List<BlockSummary> blocks : groups.values()) {
      long read = blocks.stream().filter(block -> Sortable.overlaps(kept, block.range())).count();
      blocksRead += read;
      blocksSkipped += blocks.size() - read;
    }
    return kept;
  }

  /** The groups that a typed scan of these fields reads: at least one. */
  static List<Integer> groupsOf(TableSchema schema, List<Field> fields) {
    List<Integer> groups =
        fields.stream()
            .filter(Field.Stored.class::isInstance)
            .map(field -> schema.family(((Field.Stored) field).family()).groupId())
            .distinct()
            .toList();
    return groups.isEmpty() ? List.of(schema.families().get(0).groupId()) : groups;
  }

  static List<BlockSummary> blocksOf(SSTableStore store, List<Slice> slices, RowSet rows)
      throws IOException {
    List<BlockSummary> blocks = new ArrayList<>();
    for (Slice slice : slices) {
      if (Sortable.overlaps(rows, slice.range())) {
        blocks.addAll(BlockSummary.of(store, slice.clip(rows.span())));
      }
    }
    blocks.removeIf(block -> !Sortable.overlaps(rows, block.range()));
    return blocks;
  }

  private static RowSet mayPass(
      Condition condition, TableSchema schema, Map<Integer, List<BlockSummary>> groups) {
    if (condition instanceof Condition.Junction junction) {
      return junction.terms().stream()
          .map(term -> mayPass(term, schema, groups))
          .reduce(junction.all() ? RowSet::intersect : RowSet::union)
          .orElse(junction.all() ? RowSet.ALL : RowSet.NONE);
    }
    Condition.In test = (Condition.In) condition;
    Stream<BlockSummary> passing;
    if (test.field() instanceof Field.KeyPart part) {
      KeyLayout layout = schema.requireTyped().keyLayout();
      passing =
          groups.values().iterator().next().stream()
              .filter(block -> Sortable.overlaps(test.values(), valuesIn(block, layout, part)));
    } else if (test.field() instanceof Field.Column column && !test.orNull()) {
      Family family = schema.family(column.family());
      passing =
          Objects.requireNonNull(groups.get(family.groupId())).stream()
              .filter(block -> {
                BlockSummary.Bounds bounds =
                    block.columnBounds(family.id(), column.qualifier(), column.type());
                return bounds != null
                    && Sortable.overlaps(test.values(), valuesIn(bounds, column.type()));
              });
    } else {
      return RowSet.ALL;
    }
    return new RowSet(passing.map(BlockSummary::range).toList());
  }

  /**
   * A string's bounds are only its first bytes, but while the parts before it stay the same, the
   * block's first and last keys bound it exactly. That is how a scan skips past a leading part.
   */
  private static RowRange valuesIn(BlockSummary block, KeyLayout layout, Field.KeyPart part) {
    int at = part.position();
    RowRange values = valuesIn(block.keyBounds(layout.saltBytes() + at), part.type());
    if (part.type().width() > 0
        || (layout.salt().isPresent() && block.keyBounds(0).min() != block.keyBounds(0).max())) {
      return values;
    }
    List<Bytes> first = layout.split(block.firstKey());
    List<Bytes> last = layout.split(block.lastKey());
    return first.subList(0, at).equals(last.subList(0, at))
        ? new RowRange(first.get(at), last.get(at).successor())
        : values;
  }

  private static RowRange valuesIn(BlockSummary.Bounds bounds, ColumnType type) {
    Bytes min = Sortable.ofKeyBits(bounds.min());
    Bytes max = Sortable.ofKeyBits(bounds.max());
    if (type.width() > 0) {
      return new RowRange(min, max.successor());
    }
    int padding = Long.numberOfTrailingZeros(min.toLong()) / Byte.SIZE;
    return new RowRange(Bytes.copyOf(min.sharedArray(), 0, Long.BYTES - padding), max.prefixEnd());
  }
}
