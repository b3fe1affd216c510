package dev.ebla.storage.commitlog;

import org.apache.hadoop.fs.Path;

/**
 * One file of a fenced log, and the records for which it is the authority.
 *
 * @param until the first record of the next file, or {@link #OPEN} for the last file
 */
public record LogSegment(Path file, long first, long until) {
  static final long OPEN = Long.MAX_VALUE;

  public boolean isLast() {
    return until == OPEN;
  }
}
