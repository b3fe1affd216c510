package dev.ebla.bulkload.engine;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;

/** Gives each map task one serialized object, and its number, out of one SequenceFile. */
final class TaskInputFormat extends SequenceFileInputFormat<IntWritable, BytesWritable> {
  private static final String BOUNDS = "ebla.load.input.bounds";

  static void setInputs(Job job, Path file, List<? extends Serializable> inputs)
      throws IOException {
    List<String> bounds = new ArrayList<>();
    try (SequenceFile.Writer writer =
        SequenceFile.createWriter(
            job.getConfiguration(),
            SequenceFile.Writer.file(file),
            SequenceFile.Writer.keyClass(IntWritable.class),
            SequenceFile.Writer.valueClass(BytesWritable.class),
            SequenceFile.Writer.compression(SequenceFile.CompressionType.NONE))) {
      for (Serializable input : inputs) {
        // A reader starts at the first mark within its split, and stops at the first beyond.
        bounds.add(Long.toString(writer.getLength()));
        writer.sync();
        writer.append(
            new IntWritable(bounds.size()), new BytesWritable(SerializationUtils.serialize(input)));
      }
      bounds.add(Long.toString(writer.getLength()));
    }
    job.getConfiguration().setStrings(BOUNDS, bounds.toArray(String[]::new));
    job.setInputFormatClass(TaskInputFormat.class);
    setInputPaths(job, file);
  }

  @Override
  public List<InputSplit> getSplits(JobContext job) {
    long[] bounds =
        Arrays.stream(job.getConfiguration().getStrings(BOUNDS))
            .mapToLong(Long::parseLong)
            .toArray();
    List<InputSplit> splits = new ArrayList<>();
    for (int i = 0; i + 1 < bounds.length; i++) {
      splits.add(
          new FileSplit(
              getInputPaths(job)[0], bounds[i], bounds[i + 1] - bounds[i], new String[0]));
    }
    return splits;
  }
}
