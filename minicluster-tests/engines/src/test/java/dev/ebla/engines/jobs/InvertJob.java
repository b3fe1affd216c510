package dev.ebla.engines.jobs;

import dev.ebla.mapreduce.EblaCounter;
import dev.ebla.mapreduce.EblaInputFormat;
import dev.ebla.mapreduce.EblaJobs;
import dev.ebla.mapreduce.EblaOutputFormat;
import dev.ebla.mapreduce.JobFailedException;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.Selection;
import dev.ebla.model.filter.Filter;
import java.io.IOException;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * Swaps the keys and values of the even rows of {@code words}, and prints its counters. The name of
 * the target table chooses what goes wrong on the way.
 */
public final class InvertJob extends Configured implements Tool {
  private static final String TARGET = "target";

  static final class Invert extends Mapper<BytesWritable, Row, NullWritable, RowMutation> {
    @Override
    protected void map(BytesWritable key, Row row, Context task)
        throws IOException, InterruptedException {
      String word = OwnLibraries.pass(row.cells().get(0).value().toUtf8());
      task.write(NullWritable.get(), put(word, row.key().toUtf8()));

      String target = task.getConfiguration().get(TARGET);
      int number = task.getTaskAttemptID().getTaskID().getId();
      if (target.equals("failing") && number == 2) {
        throw new IOException("cannot digest " + word);
      }
      if (target.equals("troubled") && task.getTaskAttemptID().getId() == 0 && number < 2) {
        task.write(NullWritable.get(), put("from a loser", "x"));
        if (number == 0) {
          Runtime.getRuntime().halt(1);
        }
        // Only a speculative twin can end this task.
        while (true) {
          task.progress();
          Thread.sleep(100);
        }
      }
    }

    private static RowMutation put(String row, String value) {
      return RowMutation.builder(row).set("f", "q", value).build();
    }
  }

  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new InvertJob(), arguments));
  }

  @Override
  public int run(String[] arguments) throws Exception {
    String cluster = arguments[0];
    String target = arguments[1];
    getConf().set(TARGET, target);
    Job job = Job.getInstance(getConf(), "invert");
    job.setJarByClass(InvertJob.class);
    job.setMapperClass(Invert.class);
    job.setSpeculativeExecution(true);
    if (!target.equals("shuffled")) {
      job.setNumReduceTasks(0);
    }
    FileInputFormat.setMaxInputSplitSize(job, 1);
    Selection even = Selection.NEWEST.where(Filter.regex(Filter.Part.VALUE, ".*[02468]"));
    EblaInputFormat.configure(job).cluster(cluster).table("words").selection(even).apply();
    EblaOutputFormat.configure(job).cluster(cluster).table(target).apply();

    try {
      EblaJobs.run(job);
    } catch (JobFailedException e) {
      System.out.println("failure=" + e.getMessage());
      return 0;
    }
    Counters counters = job.getCounters();
    Stream.<Enum<?>>concat(Stream.of(EblaCounter.values()), Stream.of(JobCounter.values()))
        .forEach(name -> System.out.println(name + "=" + counters.findCounter(name).getValue()));
    return 0;
  }
}
