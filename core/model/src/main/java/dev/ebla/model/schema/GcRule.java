package dev.ebla.model.schema;

import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which versions of a family's cells are garbage. Reads apply the rule, so a collected cell is
 * never seen, whether or not a compaction has removed it. {@code toString} gives the syntax that
 * {@link #parse} reads.
 */
public sealed interface GcRule {
  GcRule KEEP_ALL = new KeepAll();

  /**
   * Whether a cell is garbage at time {@code now}. If it is, so is every older cell of its column.
   *
   * @param newer how many newer versions the column has
   */
  boolean collects(int newer, long timestamp, long now);

  /**
   * Whether a cell that {@link #collects} spares is garbage, given the next newer cell of its
   * column. That says nothing of older cells.
   */
  boolean thins(long newerTimestamp, long timestamp, long now);

  /** A column never shows more versions than this. */
  int mostVersions();

  /** The last time, from {@code now} on, until which the passing of time alone spares a cell. */
  long unchangedUntil(long timestamp, long now);

  /** Cells up to this age are treated alike at any time; {@code Long.MAX_VALUE} if all are. */
  long agelessMicros();

  /** This rule, and all within it. */
  Stream<GcRule> parts();

  /**
   * Reads {@code all}, {@code versions=3}, {@code age=30d} (also {@code h}, {@code m}, {@code s})
   * or {@code thin=all:1h,1h:1d,1d:forever}, joined by {@code or} to collect what either would, or
   * {@code and} for what both would, with parentheses to group.
   */
  static GcRule parse(String text) {
    return new GcRuleParser(text).parse();
  }

  /** The defaults stand apart, since beside {@link #KEEP_ALL} they could deadlock class loading. */
  sealed interface Defaults extends GcRule {
    @Override
    default boolean thins(long newerTimestamp, long timestamp, long now) {
      return collects(0, timestamp, now);
    }

    @Override
    default int mostVersions() {
      return Integer.MAX_VALUE;
    }

    @Override
    default long unchangedUntil(long timestamp, long now) {
      return Long.MAX_VALUE;
    }

    @Override
    default long agelessMicros() {
      return unchangedUntil(0, 0);
    }

    @Override
    default Stream<GcRule> parts() {
      return Stream.of(this);
    }
  }

  /** Keeps every version for ever. */
  record KeepAll() implements Defaults {
    @Override
    public boolean collects(int newer, long timestamp, long now) {
      return false;
    }

    @Override
    public String toString() {
      return "all";
    }
  }

  /** Keeps the newest {@code count} versions. */
  record MaxVersions(int count) implements Defaults {
    public MaxVersions {
      if (count < 1) {
        throw new IllegalArgumentException("a rule must keep at least 1 version, not " + count);
      }
    }

    @Override
    public boolean collects(int newer, long timestamp, long now) {
      return newer >= count;
    }

    @Override
    public int mostVersions() {
      return count;
    }

    @Override
    public String toString() {
      return "versions=" + count;
    }
  }

  /** Keeps versions no older than {@code age}, a whole number of seconds. */
  record MaxAge(Duration age) implements Defaults {
    public MaxAge {
      checkSpan("a maximum age", age);
    }

    @Override
    public boolean collects(int newer, long timestamp, long now) {
      return timestamp < now - micros(age);
    }

    @Override
    public long unchangedUntil(long timestamp, long now) {
      return collects(0, timestamp, now) ? Long.MAX_VALUE : reaching(timestamp, age);
    }

    @Override
    public String toString() {
      return "age=" + GcRuleParser.format(age);
    }
  }

  /**
   * Keeps fewer versions as they age: in each tier, the newest of each span of its spacing. Spans
   * are counted from 1970 and nest, so the cells that are left once are all that a later tier
   * needs. Cells older than the last tier are collected.
   */
  record Thinning(List<Tier> tiers) implements Defaults {
    /**
     * @param spacing null to keep every version
     * @param maxAge null for no end
     */
    public record Tier(@Nullable Duration spacing, @Nullable Duration maxAge) {
      public Tier {
        if (spacing != null) {
          checkSpan("a spacing", spacing);
        }
        if (maxAge != null) {
          checkSpan("a maximum age", maxAge);
        }
      }

      private boolean mayPrecede(Tier next) {
        return maxAge != null
            && (next.maxAge == null || next.maxAge.compareTo(maxAge) > 0)
            && next.spacing != null
            && (spacing == null || next.spacing.toSeconds() % spacing.toSeconds() == 0);
      }

      @Override
      public String toString() {
        return (spacing == null ? "all" : GcRuleParser.format(spacing))
            + ":"
            + (maxAge == null ? "forever" : GcRuleParser.format(maxAge));
      }
    }

    public Thinning {
      tiers = List.copyOf(tiers);
      if (tiers.isEmpty()) {
        throw new IllegalArgumentException("thinning needs at least one tier");
      }
      for (int i = 1; i < tiers.size(); i++) {
        if (!tiers.get(i - 1).mayPrecede(tiers.get(i))) {
          throw new IllegalArgumentException(
              "thinning tier '%s' cannot follow '%s': it needs a greater age, and a multiple of the spacing"
                  .formatted(tiers.get(i), tiers.get(i - 1)));
        }
      }
    }

    @Override
    public boolean collects(int newer, long timestamp, long now) {
      return tierOf(timestamp, now) == null;
    }

    @Override
    public boolean thins(long newerTimestamp, long timestamp, long now) {
      Tier tier = tierOf(timestamp, now);
      if (tier == null || tier.spacing == null) {
        return tier == null;
      }
      return newerTimestamp / micros(tier.spacing) == timestamp / micros(tier.spacing);
    }

    @Override
    public long unchangedUntil(long timestamp, long now) {
      Tier tier = tierOf(timestamp, now);
      return tier == null || tier.maxAge == null
          ? Long.MAX_VALUE
          : reaching(timestamp, tier.maxAge);
    }

    private @Nullable Tier tierOf(long timestamp, long now) {
      for (Tier tier : tiers) {
        if (tier.maxAge == null || timestamp >= now - micros(tier.maxAge)) {
          return tier;
        }
      }
      return null;
    }

    @Override
    public String toString() {
      return tiers.stream().map(Tier::toString).collect(Collectors.joining(",", "thin=", ""));
    }
  }

  /** A rule made of others. */
  sealed interface Combination extends Defaults {
    List<GcRule> rules();

    @Override
    default long unchangedUntil(long timestamp, long now) {
      long until = Long.MAX_VALUE;
      for (GcRule rule : rules()) {
        until = Math.min(until, rule.unchangedUntil(timestamp, now));
      }
      return until;
    }

    @Override
    default Stream<GcRule> parts() {
      return Stream.concat(Stream.of(this), rules().stream().flatMap(GcRule::parts));
    }
  }

  /** Collects what any of its rules would. */
  record Union(List<GcRule> rules) implements Combination {
    public Union {
      rules = checked(rules);
    }

    @Override
    public boolean collects(int newer, long timestamp, long now) {
      for (GcRule rule : rules) {
        if (rule.collects(newer, timestamp, now)) {
          return true;
        }
      }
      return false;
    }

    @Override
    public boolean thins(long newerTimestamp, long timestamp, long now) {
      return rules.stream().anyMatch(rule -> rule.thins(newerTimestamp, timestamp, now));
    }

    @Override
    public int mostVersions() {
      return rules.stream().mapToInt(GcRule::mostVersions).min().orElseThrow();
    }

    @Override
    public String toString() {
      return join(rules, " or ");
    }
  }

  /** Collects what all of its rules would. */
  record Intersection(List<GcRule> rules) implements Combination {
    public Intersection {
      rules = checked(rules);
    }

    @Override
    public boolean collects(int newer, long timestamp, long now) {
      for (GcRule rule : rules) {
        if (!rule.collects(newer, timestamp, now)) {
          return false;
        }
      }
      return true;
    }

    @Override
    public boolean thins(long newerTimestamp, long timestamp, long now) {
      return rules.stream().allMatch(rule -> rule.thins(newerTimestamp, timestamp, now));
    }

    @Override
    public int mostVersions() {
      return rules.stream().mapToInt(GcRule::mostVersions).max().orElseThrow();
    }

    @Override
    public String toString() {
      return join(rules, " and ");
    }
  }

  private static List<GcRule> checked(List<GcRule> rules) {
    if (rules.size() < 2) {
      throw new IllegalArgumentException("a union or intersection needs at least two rules");
    }
    List<GcRule> relative =
        rules.stream()
            .flatMap(GcRule::parts)
            .filter(part -> part instanceof Thinning || part instanceof MaxVersions)
            .toList();
    // What one of them removed in a compaction would change what the other sees.
    if (relative.size() > 1 && relative.stream().anyMatch(Thinning.class::isInstance)) {
      throw new IllegalArgumentException(
          "thinning does not combine with a version limit or with more thinning");
    }
    return List.copyOf(rules);
  }

  private static void checkSpan(String what, Duration span) {
    if (span.toSeconds() < 1 || span.toNanosPart() != 0 || span.toDays() > 36_500_000) {
      throw new IllegalArgumentException(
          what + " is a whole number of seconds, from 1 to 100,000 years");
    }
  }

  private static long micros(Duration span) {
    return span.toSeconds() * 1_000_000;
  }

  private static long reaching(long timestamp, Duration age) {
    return timestamp + Math.min(micros(age), Long.MAX_VALUE - timestamp);
  }

  private static String join(List<GcRule> rules, String word) {
    return rules.stream().map(GcRule::toString).collect(Collectors.joining(word, "(", ")"));
  }
}
