package dev.ebla.bulkload.stage;

import java.io.IOException;
import java.io.Serializable;

/** A piece of work that an engine may run in another process, and more than once. */
@FunctionalInterface
public interface Task<R extends Serializable> extends Serializable {
  R run(Workplace place) throws IOException;
}
