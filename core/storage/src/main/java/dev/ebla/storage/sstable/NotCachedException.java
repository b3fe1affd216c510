package dev.ebla.storage.sstable;

/** A read through {@link SSTableStore#cachedOnly} needs the file system. */
public final class NotCachedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  NotCachedException() {
    super("the read needs bytes that are not cached", null, false, false);
  }
}
