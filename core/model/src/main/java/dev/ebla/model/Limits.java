package dev.ebla.model;

/** The sizes past which Ebla refuses a request. */
public final class Limits {
  public static final int ROW_KEY_BYTES = 64 << 10;
  public static final int QUALIFIER_BYTES = 16 << 10;
  public static final int VALUE_BYTES = 64 << 20;
  public static final int ROW_MUTATION_BYTES = 128 << 20;

  /** The keys, columns and filter of a get, or of one page of a scan. */
  public static final int READ_REQUEST_BYTES = 4 << 20;

  private Limits() {}

  /** Throws {@link IllegalArgumentException} if {@code size} is above {@code limit}. */
  public static void check(String what, long size, int limit) {
    if (size > limit) {
      throw new IllegalArgumentException(
          what + " of " + size + " bytes is above the limit of " + limit);
    }
  }

  public static void checkRowKey(int size) {
    if (size == 0) {
      throw new IllegalArgumentException("a row key must not be empty");
    }
    check("a row key", size, ROW_KEY_BYTES);
  }
}
