package dev.ebla.mapreduce;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** The first key of each tablet of a job's output table, as they were when the job was set up. */
record TabletStarts(List<Bytes> keys) {
  static final TabletStarts ONE = new TabletStarts(List.of(Bytes.EMPTY));

  private static final String KEY = "ebla.output.tablets";

  static TabletStarts of(Configuration conf) {
    ByteReader in = JobSettings.read(conf, KEY, EblaOutputFormat.class);
    return new TabletStarts(in.readList(in::readBytes));
  }

  void storeIn(Job job) {
    JobSettings.write(
        job.getConfiguration(),
        KEY,
        out -> {
          out.writeVarint(keys.size());
          keys.forEach(out::writeBytes);
        });
  }

  /** Gives the job a reducer for each tablet, unless it has chosen a number. */
  void offerReducers(Job job) {
    if (!JobSettings.isChosen(job.getConfiguration(), MRJobConfig.NUM_REDUCES)) {
      job.setNumReduceTasks(keys.size());
    }
  }

  /** With fewer reducers than tablets, each takes neighbouring ones. */
  int reducerOf(Bytes row, int reducers) {
    int found = Collections.binarySearch(keys, row);
    long tablet = found >= 0 ? found : -found - 2;
    return (int) (tablet * reducers / keys.size());
  }
}
