package dev.ebla.benchmarks.runner;

import dev.ebla.benchmarks.input.Input;
import dev.ebla.benchmarks.input.Sessions;
import dev.ebla.benchmarks.trial.Contender;
import dev.ebla.benchmarks.trial.Trial.Task;
import java.util.Collection;
import java.util.List;

/** A set of trials that the command's user can choose. */
enum Workload {
  SESSIONS,
  WIDE,
  LOADS,
  EXPORT,
  SERVING,
  CODECS;

  private static final List<Contender> EXPORTERS = List.of(Contender.HBASE, Contender.EBLA);

  /** An export needs both of its systems, and HBase first. */
  Collection<Contender> among(Collection<Contender> chosen) {
    return this == EXPORT ? EXPORTERS : chosen;
  }

  List<Input> inputs() {
    return switch (this) {
      case SESSIONS, LOADS -> List.of(new Sessions());
      case WIDE -> Input.all();
      case EXPORT, SERVING, CODECS -> List.of();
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
      case LOADS ->
          contender == Contender.EBLA ? List.of(Task.LOADS, Task.LOCAL_LOADS) : List.of(Task.LOADS);
      case EXPORT -> EXPORTERS.contains(contender) ? List.of(Task.EXPORT) : List.of();
      case SERVING -> contender == Contender.PARQUET ? List.of() : List.of(Task.SERVING);
      case CODECS -> contender == Contender.EBLA ? List.of(Task.CODECS) : List.of();
    };
  }
}
