package dev.ebla.clicks.summary;

import com.google.common.collect.Iterables;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import java.io.IOException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Reducer;

/** The reduce side of {@link MapReduceSummary}. */
final class SummarizeDay extends Reducer<BytesWritable, BytesWritable, NullWritable, RowMutation> {
  @Override
  protected void reduce(BytesWritable key, Iterable<BytesWritable> tallies, Context context)
      throws IOException, InterruptedException {
    SiteDay day = ClickSummary.key(Bytes.wrap(key.copyBytes()));
    DaySummary summary =
        Tally.summarize(day, Iterables.transform(tallies, BytesWritable::copyBytes));
    context.write(NullWritable.get(), ClickSummary.put(summary));
  }
}
