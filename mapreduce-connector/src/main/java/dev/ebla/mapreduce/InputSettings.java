package dev.ebla.mapreduce;

import dev.ebla.model.codec.ByteReader;
import java.util.List;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;

/**
 * All that {@link EblaInputFormat.Builder} was told.
 *
 * @param maxCells a row with more cells comes as several records
 */
record InputSettings(Origin origin, List<TableInput> sources, int maxCells) {
  private static final String KEY = "ebla.input";

  static InputSettings of(JobContext context) {
    ByteReader in = JobSettings.read(context.getConfiguration(), KEY, EblaInputFormat.class);
    return new InputSettings(
        new Origin(in.readString(), in.readString()),
        in.readList(() -> TableInput.readFrom(in)),
        in.readInt());
  }

  void storeIn(Job job) {
    JobSettings.write(
        job.getConfiguration(),
        KEY,
        out -> {
          out.writeString(origin.cluster()).writeString(origin.root()).writeVarint(sources.size());
          sources.forEach(source -> source.writeTo(out));
          out.writeVarint(maxCells);
        });
  }

  boolean readsChanges() {
    return sources.get(0).readsChanges();
  }

  TableInput onlySource() {
    if (sources.size() > 1) {
      throw new IllegalStateException(
          "the job reads several tables, so only a mapper has just one");
    }
    return sources.get(0);
  }
}
