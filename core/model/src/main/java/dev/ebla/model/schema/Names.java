package dev.ebla.model.schema;

import java.util.regex.Pattern;

/** The names that tables, families and locality groups may have. */
public final class Names {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.-]{0,127}");

  private static final String STAGED = "_staged-";

  private Names() {}

  /** The hidden name of a table that is being prepared. */
  public static String staged(String id) {
    return STAGED + id;
  }

  public static boolean isStaged(String table) {
    return table.startsWith(STAGED);
  }

  /** As {@link #check}, for a name that a user gives a table. */
  public static void checkNewTable(String name) {
    check("table", name);
    if (isStaged(name)) {
      throw new IllegalArgumentException(
          "table names that start with '" + STAGED + "' are reserved");
    }
  }

  /** Throws {@link IllegalArgumentException} unless {@code name} is allowed. */
  public static void check(String kind, String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "'%s' is not a %s name: use up to 128 letters, digits, '_', '-' and '.', not starting with '-' or '.'"
              .formatted(name, kind));
    }
  }
}
