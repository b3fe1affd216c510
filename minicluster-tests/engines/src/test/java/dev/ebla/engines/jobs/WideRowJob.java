package dev.ebla.engines.jobs;

import dev.ebla.mapreduce.EblaCounter;
import dev.ebla.mapreduce.EblaInputFormat;
import dev.ebla.mapreduce.EblaJobs;
import dev.ebla.mapreduce.EblaOutputFormat;
import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import java.io.IOException;
import java.util.SplittableRandom;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Loads one row of 2,000,000 cells of 200 bytes, and prints how many a second job finds intact. */
public final class WideRowJob extends Configured implements Tool {
  private static final int CELLS = 2_000_000;

  static final class Write extends Mapper<BytesWritable, Row, NullWritable, RowMutation> {
    @Override
    protected void map(BytesWritable key, Row seed, Context task)
        throws IOException, InterruptedException {
      for (long i = CELLS - 1; i >= 0; i--) {
        task.write(null, RowMutation.builder("wide").set("f", Bytes.ofLong(i), valueOf(i)).build());
      }
    }
  }

  static final class Check extends Mapper<BytesWritable, Row, NullWritable, NullWritable> {
    private long next;

    @Override
    protected void map(BytesWritable key, Row part, Context task) {
      for (Cell cell : part.cells()) {
        if (cell.qualifier().toLong() != next || !cell.value().equals(valueOf(next++))) {
          throw new IllegalStateException("cell " + next + " is " + cell);
        }
      }
    }
  }

  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new WideRowJob(), arguments));
  }

  @Override
  public int run(String[] arguments) throws Exception {
    String cluster = arguments[0];
    Job write = Job.getInstance(getConf());
    write.setMapperClass(Write.class);
    write.setNumReduceTasks(0);
    EblaInputFormat.configure(write).cluster(cluster).table("seed").apply();
    EblaOutputFormat.configure(write).cluster(cluster).table("wide").apply();
    EblaJobs.run(write);

    Job check = Job.getInstance(getConf());
    check.setMapperClass(Check.class);
    check.setNumReduceTasks(0);
    check.setOutputFormatClass(NullOutputFormat.class);
    EblaInputFormat.configure(check).cluster(cluster).table("wide").maxCells(10_000).apply();
    EblaJobs.run(check);
    System.out.println(check.getCounters().findCounter(EblaCounter.CELLS_READ).getValue());
    return 0;
  }

  private static Bytes valueOf(long cell) {
    byte[] value = new byte[200];
    new SplittableRandom(cell).nextBytes(value);
    return Bytes.wrap(value);
  }
}
