package dev.ebla.clicks.engine;

import java.io.IOException;
import java.io.Serializable;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.conf.Configuration;

/**
 * Work that may run in another process, and more than once. Only one run's result is used, so each
 * run writes files of its own.
 */
@FunctionalInterface
public interface Step<R extends Serializable> extends Serializable {
  /** Tells {@code done} now and then how far it is, from 0 to 1. */
  R run(Configuration hadoop, DoubleConsumer done) throws IOException;
}
