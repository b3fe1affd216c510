package dev.ebla.mapreduce;

/** A job's counters, as in {@code job.getCounters().findCounter(EblaCounter.ROWS_READ)}. */
public enum EblaCounter {
  ROWS_READ,
  CELLS_READ,
  /** From SSTables, as they are stored. Reads through the servers add nothing. */
  BYTES_READ,
  /** The part of {@link #BYTES_READ} that came from the task's own host. */
  BYTES_READ_LOCALLY,
  MUTATIONS_WRITTEN,
  SSTABLES_WRITTEN,
  BYTES_WRITTEN
}
