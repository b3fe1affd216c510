package dev.ebla.server.metadata;

import dev.ebla.model.Bytes;
import java.util.Locale;

/**
 * Why a tablet's record changed. It is written with the record, so the log misses nothing and tells
 * of nothing that did not happen.
 */
public record Event(Kind kind, String detail) {
  /** Each has its own column, so that frequent kinds do not push out rare ones. */
  public enum Kind {
    CREATED,
    OPENED,
    RECOVERED,
    DAMAGED,
    RELEASED,
    SPLIT,
    MERGED,
    FLUSHED,
    COMPACTED,
    LOADED,
    ALTERED;

    Bytes qualifier() {
      return Bytes.utf8(name().toLowerCase(Locale.ROOT));
    }
  }
}
