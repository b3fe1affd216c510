package dev.ebla.clicks.summary;

import dev.ebla.clicks.session.Click;
import dev.ebla.clicks.session.PackedClicks;
import dev.ebla.clicks.session.SessionKey;
import dev.ebla.model.Bytes;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One task's share of the summary, on either engine. A split of raw_clicks covers few sites and
 * days, so a task counts in memory and shuffles one tally for each.
 */
final class Tallies {
  private static final long DAY_SECONDS = 24 * 60 * 60;

  private final Map<SiteDay, Tally> days = new HashMap<>();

  void add(SessionKey session, Bytes clicks) {
    PackedClicks.forEach(clicks, session.start(), new SessionCounter(session));
  }

  Map<SiteDay, Tally> days() {
    return days;
  }

  private final class SessionCounter implements Consumer<Click> {
    private final SessionKey session;
    private @Nullable Tally tally;
    private long day;

    SessionCounter(SessionKey session) {
      this.session = session;
    }

    @Override
    public void accept(Click click) {
      boolean first = tally == null;
      if (tally == null || click.time() / DAY_SECONDS != day) {
        day = click.time() / DAY_SECONDS;
        SiteDay key = new SiteDay(session.site(), LocalDate.ofEpochDay(day));
        tally = days.computeIfAbsent(key, absent -> new Tally());
        tally.addVisitor(session.visitor());
      }
      if (first) {
        tally.addSession();
      }
      tally.addClick(click);
    }
  }
}
