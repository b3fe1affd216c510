package dev.ebla.storage.merge;

import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Something that is read in order. */
@FunctionalInterface
public interface Source<T> {
  /** Null after the last. */
  @Nullable T next() throws IOException;

  default <U> Source<U> map(Function<T, U> change) {
    return () -> {
      T next = next();
      return next == null ? null : change.apply(next);
    };
  }
}
