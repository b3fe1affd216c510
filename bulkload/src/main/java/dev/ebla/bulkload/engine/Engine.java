package dev.ebla.bulkload.engine;

import dev.ebla.bulkload.input.Meter;
import dev.ebla.bulkload.stage.Outcome;
import dev.ebla.bulkload.stage.Sort;
import dev.ebla.bulkload.stage.Task;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Runs a load's tasks. All engines share the reading and the writing, and give the same table. */
public interface Engine {
  /** About how many tasks run at once. */
  int parallelism();

  /** Runs the tasks, and returns their results in their order. */
  <R extends Serializable> List<R> run(List<Task<R>> tasks, Configuration conf, Meter meter)
      throws IOException;

  /** Reads, sorts and stages a load's rows. */
  Outcome sort(Sort sort, Configuration conf, Stages stages) throws IOException;
}
