package dev.ebla.benchmarks.runner;

import dev.ebla.benchmarks.input.Input;
import dev.ebla.benchmarks.input.Sessions;
import dev.ebla.benchmarks.trial.Contender;
import dev.ebla.benchmarks.trial.Trial.Task;
import java.util.List;

/** A set of trials that the command's user can choose. */
enum Workload {
  SESSIONS,
  WIDE,
  SERVING,
  CODECS;

  List<Input> inputs() {
    return switch (this) {
      case SESSIONS -> List.of(new Sessions());
      case WIDE -> Input.all();
      case SERVING, CODECS -> List.of();
    };
  }

  /** Empty if the contender takes no part. */
  List<Task> tasks(Contender contender) {
    return switch (this) {
      case SESSIONS -> List.of(Task.SESSIONS);
      case WIDE ->
          switch (contender) {
            case EBLA -> List.of(Task.WIDE, Task.WIDE_BY_ROWS, Task.COLD_GETS);
            case PARQUET -> List.of(Task.WIDE);
            case HBASE, ACCUMULO -> List.of();
          };
      case SERVING -> contender == Contender.PARQUET ? List.of() : List.of(Task.SERVING);
      case CODECS -> contender == Contender.EBLA ? List.of(Task.CODECS) : List.of();
    };
  }
}
