package dev.ebla.clicks.summary;

import dev.ebla.clicks.session.RawClicks;
import dev.ebla.model.Row;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** The map side of {@link MapReduceSummary}. */
final class TallySessions extends Mapper<Object, Row, BytesWritable, BytesWritable> {
  private final Tallies tallies = new Tallies();

  @Override
  protected void map(Object key, Row session, Context context) {
    tallies.add(RawClicks.key(session.key()), RawClicks.clicks(session));
  }

  @Override
  protected void cleanup(Context context) throws IOException, InterruptedException {
    for (Map.Entry<SiteDay, Tally> day : tallies.days().entrySet()) {
      context.write(
          new BytesWritable(ClickSummary.rowKey(day.getKey()).sharedArray()),
          new BytesWritable(day.getValue().toBytes()));
    }
  }
}
