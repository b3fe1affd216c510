package dev.ebla.spark.read;

import dev.ebla.batch.query.Reading;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** What Spark's pages show of a scan. Spark makes each anew from its class. */
public abstract class ScanMetric extends CustomSumMetric {
  private final String name;
  private final String description;

  private ScanMetric(String name, String description) {
    this.name = name;
    this.description = description;
  }

  static CustomMetric[] all() {
    return new CustomMetric[] {new RowsScanned(), new BlocksRead(), new BlocksSkipped()};
  }

  static CustomTaskMetric[] of(long rows, Reading.Blocks blocks) {
    return new CustomTaskMetric[] {
      new Count(new RowsScanned().name(), rows),
      new Count(new BlocksRead().name(), blocks.read()),
      new Count(new BlocksSkipped().name(), blocks.skipped())
    };
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String description() {
    return description;
  }

  private record Count(String name, long value) implements CustomTaskMetric {}

  public static final class RowsScanned extends ScanMetric {
    public RowsScanned() {
      super("rowsScanned", "rows scanned, before filters and aggregates");
    }
  }

  public static final class BlocksRead extends ScanMetric {
    public BlocksRead() {
      super("blocksRead", "blocks read");
    }
  }

  public static final class BlocksSkipped extends ScanMetric {
    public BlocksSkipped() {
      super("blocksSkipped", "blocks skipped by their bounds");
    }
  }
}
