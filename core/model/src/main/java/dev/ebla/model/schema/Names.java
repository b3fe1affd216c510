package dev.ebla.model.schema;

import java.util.regex.Pattern;

/** The names that tables, families and locality groups may have. */
public final class Names {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.-]{0,127}");

  private Names() {}

  /** Throws {@link IllegalArgumentException} unless {@code name} is allowed. */
  public static void check(String kind, String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "'%s' is not a %s name: use up to 128 letters, digits, '_', '-' and '.', not starting with '-' or '.'"
              .formatted(name, kind));
    }
  }
}
