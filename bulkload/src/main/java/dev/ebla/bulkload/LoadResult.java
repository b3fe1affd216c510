package dev.ebla.bulkload;

/**
 * What a load did.
 *
 * @param committed false if its id had been committed before, so that it changed nothing
 * @param cells whether the counts are of raw cells, rather than rows
 * @param superseded the records that lost to a later one with the same key
 */
public record LoadResult(
    boolean committed, boolean cells, long written, long rejected, long superseded) {
  static final LoadResult ALREADY_COMMITTED = new LoadResult(false, false, 0, 0, 0);
}
