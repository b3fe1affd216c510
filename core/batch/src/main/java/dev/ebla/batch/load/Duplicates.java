package dev.ebla.batch.load;

/** What a load does when two of its rows have one key. */
public enum Duplicates {
  FAIL,
  /** The row that came last stands, whole. */
  LAST
}
