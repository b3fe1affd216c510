package dev.ebla.batch.load;

import java.io.Serializable;
import java.util.UUID;

/**
 * What crosses an engine's shuffle: a stretch of a small SSTable that holds one task's sorted rows
 * for one partition. Chunks may arrive in any order.
 *
 * @param rank higher for a run that comes later in the input
 */
public record RunChunk(int partition, UUID run, long rank, long offset, byte[] bytes)
    implements Serializable {
  /** Small enough that a shuffle can buffer many. */
  static final int MAX_BYTES = 512 << 10;
}
