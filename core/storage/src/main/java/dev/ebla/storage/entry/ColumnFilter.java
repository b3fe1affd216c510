package dev.ebla.storage.entry;

import dev.ebla.model.Bytes;
import dev.ebla.model.Selection;
import dev.ebla.model.filter.Filter;
import dev.ebla.model.schema.Family;
import dev.ebla.model.schema.TableSchema;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The columns that a read wants. What concerns the whole row is always wanted. */
public final class ColumnFilter {
  private final BitSet wholeFamilies = new BitSet();
  private final Map<Integer, NavigableSet<Bytes>> qualifiers = new HashMap<>();
  private final Map<Integer, Set<Bytes>> dropped = new HashMap<>();
  private final BitSet groups = new BitSet();
  private int lastFamily;

  private ColumnFilter() {
    wholeFamilies.set(Entry.ROW_FAMILY);
  }

  public static ColumnFilter of(TableSchema schema, Selection selection) {
    ColumnFilter filter = new ColumnFilter();
    List<Selection.Choice> choices =
        selection.columns().isEmpty() ? seenBy(selection.filter()) : selection.columns();
    if (choices.isEmpty()) {
      schema.families().forEach(filter::addWhole);
    }
    for (Selection.Choice choice : choices) {
      Family family = schema.family(choice.family());
      Bytes qualifier = choice.qualifier();
      if (qualifier == null) {
        filter.addWhole(family);
      } else {
        filter.add(family);
        filter.qualifiers.computeIfAbsent(family.id(), id -> new TreeSet<>()).add(qualifier);
      }
    }
    return filter;
  }

  /** The only columns that can change what a filter returns; empty if any could. */
  private static List<Selection.Choice> seenBy(Filter filter) {
    if (filter instanceof Filter.ColumnRange range) {
      boolean one = range.start().successor().equals(range.end());
      return List.of(new Selection.Choice(range.family(), one ? range.start() : null));
    }
    if (filter instanceof Filter.Chain && !filter.children().isEmpty()) {
      return seenBy(filter.children().get(0));
    }
    if (filter instanceof Filter.Interleave) {
      List<List<Selection.Choice>> branches =
          filter.children().stream().map(ColumnFilter::seenBy).toList();
      if (branches.stream().noneMatch(List::isEmpty)) {
        return branches.stream().flatMap(List::stream).toList();
      }
    }
    return List.of();
  }

  public static ColumnFilter ofGroup(TableSchema schema, int groupId) {
    ColumnFilter filter = rowsOnly(groupId);
    schema.families().stream().filter(f -> f.groupId() == groupId).forEach(filter::addWhole);
    return filter;
  }

  /** Wants only what says whether a row of a typed table exists. */
  public static ColumnFilter rowsOnly(int groupId) {
    ColumnFilter filter = new ColumnFilter();
    filter.groups.set(groupId);
    return filter;
  }

  private void addWhole(Family family) {
    wholeFamilies.set(family.id());
    add(family);
  }

  private void add(Family family) {
    groups.set(family.groupId());
    lastFamily = Math.max(lastFamily, family.id());
    if (!family.dropped().isEmpty()) {
      dropped.put(family.id(), Set.copyOf(family.dropped()));
    }
  }

  public boolean wantsGroup(int groupId) {
    return groups.get(groupId);
  }

  /** Whether any column of the family is wanted. */
  public boolean wantsFamily(int family) {
    return wholeFamilies.get(family) || qualifiers.containsKey(family);
  }

  public boolean wantsColumn(int family, Bytes qualifier) {
    return (wholeFamilies.get(family) || chosenIn(family).contains(qualifier))
        && (dropped.isEmpty() || !dropped.getOrDefault(family, Set.of()).contains(qualifier));
  }

  /** A bound up to which nothing after this entry's column is wanted; null if nothing is. */
  public @Nullable Entry nextAfterColumn(Entry entry) {
    int family = entry.family();
    if (wholeFamilies.get(family)) {
      return entry.columnEnd();
    }
    Bytes next = chosenIn(family).higher(entry.qualifier());
    if (next != null) {
      return new Entry(family, next, Entry.Kind.DELETE_FAMILY, 0, 0, Bytes.EMPTY);
    }
    return family < lastFamily ? Entry.deleteFamily(family + 1) : null;
  }

  private NavigableSet<Bytes> chosenIn(int family) {
    return qualifiers.getOrDefault(family, Collections.emptyNavigableSet());
  }

  /**
   * Whether a row may have a wanted entry, given which columns it may have. The tombstone of a row
   * or family counts as its column with the empty qualifier.
   */
  public boolean mayWantAny(BiPredicate<Integer, Bytes> mayHave) {
    return wholeFamilies.cardinality() > 1
        || mayHave.test(Entry.ROW_FAMILY, Bytes.EMPTY)
        || qualifiers.entrySet().stream()
            .anyMatch(family ->
                mayHave.test(family.getKey(), Bytes.EMPTY)
                    || family.getValue().stream().anyMatch(q -> mayHave.test(family.getKey(), q)));
  }

  public boolean wants(Entry entry) {
    return entry.kind() == Entry.Kind.DELETE_FAMILY
        ? wantsFamily(entry.family())
        : wantsColumn(entry.family(), entry.qualifier());
  }
}
