package dev.ebla.benchmarks.trial;

/** A system under test. */
public enum Contender {
  EBLA("Ebla"),
  PARQUET("Parquet"),
  HBASE("HBase"),
  ACCUMULO("Accumulo");

  private final String title;

  Contender(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  /** Whether it is another store of the Bigtable kind. */
  public boolean isPeer() {
    return this == HBASE || this == ACCUMULO;
  }
}
