package dev.ebla.clicks.summary;

import dev.ebla.batch.LoadOptions;
import dev.ebla.clicks.session.RawClicks;
import dev.ebla.clicks.session.SessionKey;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import java.io.Serializable;
import java.util.Optional;

/**
 * What one summary job does, on either engine.
 *
 * @param sessions the rows of the checkpoint's snapshot to read: at least all that have a hit on
 *     one of the days
 * @param days the rows of click_summary to replace
 */
public record Plan(Checkpoint checkpoint, RowSet sessions, RowSet days) implements Serializable {
  /** A day's sessions start within it or this long before. Its row lists the few that do not. */
  private static final long LOOK_BACK_SECONDS = 60 * 60;

  static boolean isCarried(SessionKey session, SiteDay day) {
    return session.start() < day.firstSecond() - LOOK_BACK_SECONDS;
  }

  /** All of a day's sessions but the carried ones. */
  static RowRange sessionsAround(SiteDay day) {
    long first = day.firstSecond();
    return RawClicks.startingBetween(
        day.site(), first - LOOK_BACK_SECONDS, first + SiteDay.SECONDS - 1);
  }

  LoadOptions loadOptions() {
    return LoadOptions.upsert().overwriting(days).withLoadId(Checkpoint.loadId(checkpoint.turn()));
  }

  /** The row for a day's tallies; none if the job read only some of that day's sessions. */
  Optional<RowMutation> rowOf(Bytes day, Iterable<byte[]> tallies) {
    if (!days.contains(day)) {
      return Optional.empty();
    }
    Tally sum = Tally.merge(tallies);
    return Optional.of(
        ClickSummary.put(sum.summary(ClickSummary.key(day)), checkpoint, sum.carried()));
  }
}
