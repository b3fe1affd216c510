package dev.ebla.model.schema;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * What it takes to give a table a new schema. Stored files would read differently under a looser
 * rule, or with a family in another locality group, so the groups concerned are written anew. They
 * get new ids, which keeps every file that was written for the old ones out of the table.
 */
public final class Alteration {
  private final TableSchema wanted;
  private final Set<Integer> rewrittenGroups = new HashSet<>();
  private final Set<Integer> stoppedFamilies = new HashSet<>();

  public Alteration(TableSchema old, TableSchema wanted) {
    this.wanted = running(wanted);
    for (Family family : wanted.families()) {
      Family before = old.familyById(family.id());
      if (before != null && before.groupId() != family.groupId()) {
        rewrittenGroups.addAll(List.of(before.groupId(), family.groupId()));
      }
      if (before != null && !collectsAllThat(family.rule(), before.rule())) {
        rewrittenGroups.add(family.groupId());
        stopIfItAges(before);
      }
    }
    if (old.typed() != null) {
      // Each group of a typed table records every row.
      boolean rowsLastLonger = rowsLastLonger(old, wanted);
      Set<Integer> existing = groupIds(old);
      groupIds(wanted).stream()
          .filter(id -> rowsLastLonger || !existing.contains(id))
          .forEach(rewrittenGroups::add);
      if (rowsLastLonger) {
        old.families().forEach(this::stopIfItAges);
      }
    }
  }

  public boolean rewrites() {
    return !rewrittenGroups.isEmpty();
  }

  /** Whether the old schema must be {@link #stopped} before anything is rewritten. */
  public boolean stopsClocks() {
    return !stoppedFamilies.isEmpty();
  }

  /** The old schema, in which nothing that the new one would keep expires after {@code micros}. */
  public TableSchema stopped(TableSchema old, long micros) {
    return mapFamilies(
        old, f -> f.withStoppedMicros(stoppedFamilies.contains(f.id()) ? micros : 0));
  }

  /** The wanted schema, with new ids for the groups that are rewritten. */
  public TableSchema result() {
    return renumber(wanted, rewrittenGroups, wanted.lastId());
  }

  /** The schema with no clock stopped. */
  public static TableSchema running(TableSchema schema) {
    return mapFamilies(schema, family -> family.withStoppedMicros(0));
  }

  /** An earlier schema as a table's next: its groups keep their order, and all get new ids. */
  public static TableSchema restored(TableSchema earlier, TableSchema present) {
    return renumber(
        running(earlier), groupIds(earlier), Math.max(earlier.lastId(), present.lastId()));
  }

  /** Whether the new schema may hide a cell that the old one shows. */
  public static boolean removesCells(TableSchema old, TableSchema next) {
    return old.families().stream()
        .anyMatch(before -> {
          Family after = next.familyById(before.id());
          return after == null
              || !after.dropped().equals(before.dropped())
              || !collectsAllThat(before.rule(), after.rule());
        });
  }

  /** Whether files that were written for the families {@code then} may be added to the table. */
  public static boolean stillFits(List<Family> then, TableSchema now) {
    return groupIds(now).equals(then.stream().map(Family::groupId).collect(Collectors.toSet()))
        && then.stream()
            .allMatch(old -> {
              Family family = now.familyById(old.id());
              return family == null || family.rule().equals(old.rule());
            });
  }

  /** Whether {@code rule} collects all that {@code other} does. In doubt it says no. */
  static boolean collectsAllThat(GcRule rule, GcRule other) {
    if (rule.equals(other) || other instanceof GcRule.KeepAll) {
      return true;
    }
    if (other instanceof GcRule.Union union) {
      return union.rules().stream().allMatch(part -> collectsAllThat(rule, part));
    }
    if (rule instanceof GcRule.Intersection both) {
      return both.rules().stream().allMatch(part -> collectsAllThat(part, other));
    }
    return (rule instanceof GcRule.Union any
            && any.rules().stream().anyMatch(part -> collectsAllThat(part, other)))
        || (other instanceof GcRule.Intersection all
            && all.rules().stream().anyMatch(part -> collectsAllThat(rule, part)))
        || (rule instanceof GcRule.MaxVersions few
            && other instanceof GcRule.MaxVersions many
            && few.count() <= many.count())
        || (rule instanceof GcRule.MaxAge young
            && other instanceof GcRule.MaxAge old
            && young.age().compareTo(old.age()) <= 0);
  }

  /** A typed row lasts as long as some family would keep a cell that was written with it. */
  private static boolean rowsLastLonger(TableSchema old, TableSchema wanted) {
    List<GcRule> rules = old.families().stream().map(Family::rule).toList();
    return rules.stream().allMatch(rule -> rule.collects(0, 0, Long.MAX_VALUE))
        && wanted.families().stream()
            .anyMatch(f -> rules.stream().noneMatch(rule -> collectsAllThat(f.rule(), rule)));
  }

  private void stopIfItAges(Family family) {
    if (family.rule().agelessMicros() != Long.MAX_VALUE) {
      stoppedFamilies.add(family.id());
    }
  }

  private static TableSchema renumber(TableSchema schema, Set<Integer> groupIds, int lastId) {
    int last = lastId;
    Map<Integer, Integer> newIds = new HashMap<>();
    List<LocalityGroup> groups = new ArrayList<>();
    for (LocalityGroup group : schema.groups()) {
      int id = groupIds.contains(group.id()) ? ++last : group.id();
      newIds.put(group.id(), id);
      groups.add(new LocalityGroup(id, group.name(), group.options()));
    }
    List<Family> families =
        schema.families().stream()
            .map(f -> f.withGroupId(newIds.getOrDefault(f.groupId(), f.groupId())))
            .toList();
    return schema.with(families, groups, schema.typed(), last);
  }

  private static TableSchema mapFamilies(TableSchema schema, UnaryOperator<Family> change) {
    List<Family> families = schema.families().stream().map(change).toList();
    return schema.with(families, schema.groups(), schema.typed(), schema.lastId());
  }

  private static Set<Integer> groupIds(TableSchema schema) {
    return schema.groups().stream().map(LocalityGroup::id).collect(Collectors.toSet());
  }
}
