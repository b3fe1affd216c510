package dev.ebla.benchmarks.runner;

import dev.ebla.benchmarks.trial.Contender;
import java.util.Optional;

/**
 * A main class, and the module whose classpath it runs on.
 *
 * @param mainClass relative to the package {@code dev.ebla.benchmarks}
 */
record Program(String module, String mainClass) {
  static final Program HDFS = new Program("harness", "runner.HdfsServer");
  static final Program GENERATOR = new Program("harness", "input.InputFiles");

  /** Its arguments are the URI of its root, and its block cache's bytes or 0 for its default. */
  static Optional<Program> serverOf(Contender contender) {
    return switch (contender) {
      case EBLA -> Optional.of(new Program("ebla", "ebla.EblaServer"));
      case PARQUET -> Optional.empty();
      case HBASE -> Optional.of(new Program("hbase-server", "hbase.server.HBaseServer"));
      case ACCUMULO ->
          Optional.of(new Program("accumulo-server", "accumulo.server.AccumuloServer"));
    };
  }

  /** Its argument is a trial. */
  static Program clientOf(Contender contender) {
    return switch (contender) {
      case EBLA -> new Program("ebla", "ebla.EblaTrials");
      case PARQUET -> new Program("harness", "batch.ParquetStore");
      case HBASE -> new Program("hbase-client", "hbase.HBaseTrials");
      case ACCUMULO -> new Program("accumulo-client", "accumulo.AccumuloTrials");
    };
  }
}
