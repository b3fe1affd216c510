package dev.ebla.bulkload.engine;

import com.fasterxml.jackson.core.JsonFactory;
import com.google.common.io.Closer;
import dev.ebla.bulkload.input.Meter;
import dev.ebla.bulkload.stage.Outcome;
import dev.ebla.bulkload.stage.Share;
import dev.ebla.bulkload.stage.Sort;
import dev.ebla.bulkload.stage.SortJob;
import dev.ebla.bulkload.stage.Task;
import dev.ebla.mapreduce.EblaJobs;
import dev.ebla.mapreduce.JobFailedException;
import dev.ebla.mapreduce.JobJars;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;

/**
 * Runs a load as MapReduce jobs, wherever the configuration sends them. Sorted runs of columns
 * cross the shuffle, never single rows.
 */
public final class MapReduceEngine implements Engine {
  /** A class from each jar that tasks need and Hadoop lacks. */
  private static final Class<?>[] LIBRARIES = {
    MapReduceEngine.class,
    de.siegmar.fastcsv.reader.CsvReader.class,
    JsonFactory.class,
    com.fasterxml.jackson.databind.JsonNode.class,
    com.fasterxml.jackson.annotation.JsonProperty.class,
    org.apache.avro.Schema.class,
    org.apache.commons.compress.utils.IOUtils.class,
    org.apache.commons.io.IOUtils.class,
    org.apache.commons.codec.binary.Hex.class,
    SerializationUtils.class,
    org.apache.parquet.hadoop.ParquetFileReader.class,
    org.apache.parquet.column.ColumnReader.class,
    org.apache.parquet.bytes.BytesUtils.class,
    org.apache.parquet.column.values.bitpacking.Packer.class,
    org.apache.parquet.format.Util.class,
    org.locationtech.jts.io.ParseException.class,
    runtimeOnly("shaded.parquet.com.fasterxml.jackson.core.JsonFactory"),
    org.xerial.snappy.Snappy.class,
    io.airlift.compress.Decompressor.class,
  };

  private final int parallelism;

  /**
   * @param parallelism about how many tasks the cluster runs at once
   */
  public MapReduceEngine(int parallelism) {
    this.parallelism = parallelism;
  }

  private static Class<?> runtimeOnly(String name) {
    try {
      return Class.forName(name, false, MapReduceEngine.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("the class path lacks " + name + ", which Parquet needs", e);
    }
  }

  @Override
  public int parallelism() {
    return parallelism;
  }

  @Override
  public <R extends Serializable> List<R> run(List<Task<R>> tasks, Configuration conf, Meter meter)
      throws IOException {
    Job job = Job.getInstance(conf, "ebla load");
    job.setMapperClass(MapReduceTasks.Runner.class);
    job.setNumReduceTasks(0);
    return results(job, tasks, meter);
  }

  @Override
  public Outcome sort(Sort sort, Configuration conf, Stages stages) throws IOException {
    Meter meter = stages.begin("sorting", Share.bytesOf(sort.shares()));
    SortJob sorting =
        sort.partition(run(sort.samplers(), conf, meter), parallelism, Integer.MAX_VALUE);
    Job job = Job.getInstance(conf, "ebla load: sort");
    MapReduceTasks.store(sorting, job.getConfiguration());
    job.setMapperClass(MapReduceTasks.Sender.class);
    job.setReducerClass(MapReduceTasks.Receiver.class);
    job.setNumReduceTasks(sorting.starts().size());
    return Outcome.sum(results(job, sort.shares(), meter));
  }

  /** Runs a map task for each input, and returns what the job wrote, by key. */
  private static <R> List<R> results(Job job, List<? extends Serializable> inputs, Meter meter)
      throws IOException {
    Configuration conf = job.getConfiguration();
    Totals totals = new Totals(meter);
    try (Closer closer = Closer.create()) {
      Cluster cluster = new Cluster(conf);
      closer.register(cluster::close);
      Path folder = new Path(cluster.getStagingAreaDir(), "ebla-load-" + UUID.randomUUID());
      FileSystem fs = folder.getFileSystem(conf);
      closer.register(() -> fs.delete(folder, true));
      TaskInputFormat.setInputs(job, new Path(folder, "inputs"), inputs);
      job.setOutputKeyClass(IntWritable.class);
      job.setOutputValueClass(BytesWritable.class);
      job.setOutputFormatClass(SequenceFileOutputFormat.class);
      FileOutputFormat.setOutputPath(job, new Path(folder, "results"));
      JobJars.sendEbla(job);
      JobJars.send(job, LIBRARIES);
      EblaJobs.run(job, done -> tell(job, totals));
      tell(job, totals);
      return read(fs.globStatus(new Path(folder, "results/part-*")), conf);
    } catch (InterruptedException e) {
      throw JobFailures.interrupted();
    } catch (JobFailedException e) {
      throw JobFailures.of(e);
    }
  }

  private static void tell(Job job, Totals totals) {
    try {
      Counters counters = job.getCounters();
      if (counters != null) {
        totals.reach(
            counters.findCounter(MapReduceTasks.Read.BYTES).getValue(),
            counters.findCounter(MapReduceTasks.Read.RECORDS).getValue());
      }
    } catch (IOException e) {
      org.slf4j.LoggerFactory.getLogger(MapReduceEngine.class)
          .info("The job's progress is unknown", e);
    }
  }

  private static <R> List<R> read(FileStatus[] parts, Configuration conf) throws IOException {
    SortedMap<Integer, R> results = new TreeMap<>();
    IntWritable key = new IntWritable();
    BytesWritable value = new BytesWritable();
    for (FileStatus part : parts) {
      try (SequenceFile.Reader reader =
          new SequenceFile.Reader(conf, SequenceFile.Reader.file(part.getPath()))) {
        while (reader.next(key, value)) {
          results.put(key.get(), SerializationUtils.deserialize(value.copyBytes()));
        }
      }
    }
    return List.copyOf(results.values());
  }
}
