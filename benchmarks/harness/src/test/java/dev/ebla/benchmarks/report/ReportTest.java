package dev.ebla.benchmarks.report;

import static dev.ebla.benchmarks.trial.Contender.ACCUMULO;
import static dev.ebla.benchmarks.trial.Contender.EBLA;
import static dev.ebla.benchmarks.trial.Contender.HBASE;
import static dev.ebla.benchmarks.trial.Contender.PARQUET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.benchmarks.trial.Contender;
import dev.ebla.benchmarks.trial.Measurement;
import dev.ebla.benchmarks.trial.Measurement.Unit;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
  @Test
  void comparesMediansWithParquetAndWithTheBestPeerOfEachColumn() {
    String report =
        Report.markdown(
            List.of(
                seconds(EBLA, "", "Load", 9.0, 4.0, 5.0),
                seconds(EBLA, "", "Scan", 1.0, 2.0),
                seconds(PARQUET, "", "Load", 10.0),
                seconds(PARQUET, "", "Scan", 1.2),
                seconds(HBASE, "online", "Load", 17.44),
                seconds(HBASE, "online", "Scan", 9.0),
                seconds(HBASE, "files", "Scan", 3.0),
                seconds(ACCUMULO, "", "Load", 12.0),
                seconds(ACCUMULO, "", "Scan", 7.0)));

    assertThat(report)
        .isEqualTo(
            """
            ## batch

            |  | Load, s | Scan, s |
            | --- | ---: | ---: |
            | Ebla | 5.0 (4.0-9.0, n=3) | 1.5 (1.0-2.0, n=2) |
            | Parquet | 10.0 | 1.2 |
            | HBase, online | 17.4 | 9.0 |
            | HBase, files |  | 3.0 |
            | Accumulo | 12.0 | 7.0 |
            | **Ebla: cost, with Parquet as 1** | 0.50 | 1.25 |
            | **Ebla: times as good as the better peer** | 2.40 (Accumulo) | 2.00 (HBase) |
            """);
  }

  @Test
  void theHigherRateIsTheBetter() {
    String report =
        Report.markdown(List.of(rate(EBLA, 3000), rate(HBASE, 6000), rate(ACCUMULO, 1000)));

    assertThat(report).contains("better peer** | 0.50 (HBase) |").doesNotContain("Parquet");
  }

  private static Measurement seconds(Contender who, String variant, String metric, Double... runs) {
    return new Measurement("batch", who, variant, metric, Unit.SECONDS, List.of(runs));
  }

  private static Measurement rate(Contender who, double rate) {
    return new Measurement("serving", who, "", "Reads", Unit.ROWS_A_SECOND, List.of(rate));
  }
}
