package dev.ebla.clicks.ingest;

import dev.ebla.clicks.Progress;
import dev.ebla.clicks.engine.Step;
import dev.ebla.clicks.log.AccessLog;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.conf.Configuration;

/**
 * Parses and sorts some logs.
 *
 * @param firstSource the number of the first among all the batch's logs, from 1
 */
record ReadLogs(List<AccessLog> logs, int firstSource, URI scratch, long sortBytes)
    implements Step<ReadLogs.Result> {
  /** There is a trace for each log. */
  record Result(
      RunFile hits, List<LogTrace> traces, Reach reach, long unreadable, List<String> notes)
      implements Serializable {}

  @Override
  public Result run(Configuration hadoop, DoubleConsumer done) throws IOException {
    List<LogTrace> traces = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    Reach reach = new Reach();
    long unreadable = 0;
    Progress progress =
        new Progress() {
          @Override
          public void advance(String stage, double fraction) {
            done.accept((traces.size() + fraction) / logs.size());
          }

          @Override
          public void note(String message) {
            notes.add(message);
          }
        };
    try (RunFile.Writer sorted = new RunFile.Writer(scratch, hadoop, sortBytes)) {
      for (AccessLog log : logs) {
        LogTrace trace = new LogTrace();
        int source = firstSource + traces.size();
        unreadable +=
            log.read(
                hadoop,
                hit -> {
                  sorted.add(trace.add(hit, source));
                  reach.add(hit);
                },
                progress);
        traces.add(trace);
      }
      return new Result(sorted.finish(), traces, reach, unreadable, notes);
    }
  }
}
