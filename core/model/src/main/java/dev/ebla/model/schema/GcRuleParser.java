package dev.ebla.model.schema;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The text form of {@link GcRule}. */
final class GcRuleParser {
  private static final int MAX_DEPTH = 32;
  private static final Pattern TOKEN = Pattern.compile("[()]|[^()\\s]+");
  private static final Pattern VERSIONS = Pattern.compile("versions=(\\d{1,9})");
  private static final Pattern SPAN = Pattern.compile("(\\d{1,13})([dhms])");
  private static final String AGE = "age=";
  private static final String THIN = "thin=";
  private static final String UNITS = "dhms";
  private static final List<Long> UNIT_SECONDS = List.of(86_400L, 3_600L, 60L, 1L);

  private final String text;
  private final Deque<String> tokens = new ArrayDeque<>();

  GcRuleParser(String text) {
    this.text = text;
    TOKEN.matcher(text.toLowerCase(Locale.ROOT)).results().forEach(t -> tokens.add(t.group()));
  }

  static String format(Duration age) {
    int unit = 0;
    while (age.toSeconds() % UNIT_SECONDS.get(unit) != 0) {
      unit++;
    }
    return age.toSeconds() / UNIT_SECONDS.get(unit) + UNITS.substring(unit, unit + 1);
  }

  GcRule parse() {
    GcRule rule = combination(0);
    if (!tokens.isEmpty()) {
      throw invalid();
    }
    return rule;
  }

  /** Mixing the two words needs parentheses, so that nobody has to know a precedence. */
  private GcRule combination(int depth) {
    List<GcRule> rules = new ArrayList<>(List.of(single(depth)));
    String word = "and".equals(tokens.peek()) ? "and" : "or";
    while (word.equals(tokens.peek())) {
      tokens.remove();
      rules.add(single(depth));
    }
    if (rules.size() == 1) {
      return rules.get(0);
    }
    return word.equals("or") ? new GcRule.Union(rules) : new GcRule.Intersection(rules);
  }

  private GcRule single(int depth) {
    String token = tokens.poll();
    if (token == null || depth > MAX_DEPTH) {
      throw invalid();
    }
    if (token.equals("(")) {
      GcRule rule = combination(depth + 1);
      if (!")".equals(tokens.poll())) {
        throw invalid();
      }
      return rule;
    }
    Matcher versions = VERSIONS.matcher(token);
    if (versions.matches()) {
      return new GcRule.MaxVersions(Integer.parseInt(versions.group(1)));
    }
    if (token.startsWith(AGE)) {
      return new GcRule.MaxAge(span(token.substring(AGE.length())));
    }
    if (token.startsWith(THIN)) {
      return new GcRule.Thinning(
          Stream.of(token.substring(THIN.length()).split(",", -1)).map(this::tier).toList());
    }
    if (token.equals("all")) {
      return GcRule.KEEP_ALL;
    }
    throw invalid();
  }

  private GcRule.Thinning.Tier tier(String tier) {
    String[] parts = tier.split(":", -1);
    if (parts.length != 2) {
      throw invalid();
    }
    return new GcRule.Thinning.Tier(
        parts[0].equals("all") ? null : span(parts[0]),
        parts[1].equals("forever") ? null : span(parts[1]));
  }

  private Duration span(String amount) {
    Matcher span = SPAN.matcher(amount);
    if (!span.matches()) {
      throw invalid();
    }
    long unit = UNIT_SECONDS.get(UNITS.indexOf(span.group(2)));
    return Duration.ofSeconds(Long.parseLong(span.group(1)) * unit);
  }

  private IllegalArgumentException invalid() {
    return new IllegalArgumentException(
        "'"
            + text
            + "' is not a rule; write all, versions=3, age=30d, thin=all:1h,1h:30d, or (versions=3 or age=12h)");
  }
}
