package dev.ebla.server;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses settings by name, and remembers the names, so that any other can be refused. */
final class SettingsReader {
  private static final Pattern SIZE = Pattern.compile("(\\d{1,12}) ?([kmg]?)b?");
  private static final Pattern TIME = Pattern.compile("(\\d{1,6}) ?(ms|s|m|h|d)");
  private static final Map<String, Integer> SHIFTS = Map.of("", 0, "k", 10, "m", 20, "g", 30);
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "ms", ChronoUnit.MILLIS,
          "s", ChronoUnit.SECONDS,
          "m", ChronoUnit.MINUTES,
          "h", ChronoUnit.HOURS,
          "d", ChronoUnit.DAYS);

  private final Map<String, String> values;
  private final Set<String> known = new TreeSet<>();
  private final List<String> missing = new ArrayList<>();

  SettingsReader(Map<String, String> values) {
    this.values = values;
  }

  /** Absence is reported by {@link #finish}, after any misspelt name that would explain it. */
  String required(String name) {
    String value = text(name, "");
    if (value.isEmpty()) {
      missing.add(name);
    }
    return value;
  }

  String text(String name, String otherwise) {
    known.add(name);
    return values.getOrDefault(name, otherwise).strip();
  }

  int number(String name, int otherwise, int least, int most) {
    String text = text(name, Integer.toString(otherwise));
    int value = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
    check(name, least <= value && value <= most, "a whole number from " + least + " to " + most);
    return value;
  }

  long size(String name, long otherwise) {
    String expected = "a size such as 512k, 64m or 2g";
    Matcher size = match(name, Long.toString(otherwise), SIZE, expected);
    long count = Long.parseLong(size.group(1));
    int shift = requireNonNull(SHIFTS.get(size.group(2)));
    check(name, count > 0 && count < 1L << (50 - shift), expected);
    return count << shift;
  }

  Duration time(String name, String otherwise) {
    String expected = "a time such as 500ms, 10s, 5m, 12h or 3d";
    Matcher time = match(name, otherwise, TIME, expected);
    Duration value =
        Duration.of(Long.parseLong(time.group(1)), requireNonNull(UNITS.get(time.group(2))));
    check(name, !value.isZero(), expected);
    return value;
  }

  /** The settings that start with {@code prefix}, without it. */
  Map<String, String> under(String prefix) {
    Map<String, String> found = new HashMap<>();
    for (String name : values.keySet()) {
      if (name.startsWith(prefix)) {
        found.put(name.substring(prefix.length()), text(name, ""));
      }
    }
    return found;
  }

  void check(String name, boolean valid, String expected) {
    if (!valid) {
      throw new IllegalArgumentException(
          "setting '%s' is '%s', but must be %s".formatted(name, text(name, ""), expected));
    }
  }

  void finish() {
    for (String name : new TreeSet<>(values.keySet())) {
      if (!known.contains(name)) {
        throw new IllegalArgumentException(
            "unknown setting '" + name + "'; the settings are " + String.join(", ", known));
      }
    }
    if (!missing.isEmpty()) {
      throw new IllegalArgumentException("setting '" + missing.get(0) + "' is required");
    }
  }

  private Matcher match(String name, String otherwise, Pattern form, String expected) {
    Matcher parts = form.matcher(text(name, otherwise).toLowerCase(Locale.ROOT));
    check(name, parts.matches(), expected);
    return parts;
  }
}
