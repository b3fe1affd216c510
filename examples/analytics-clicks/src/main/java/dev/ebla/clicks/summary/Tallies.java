package dev.ebla.clicks.summary;

import dev.ebla.clicks.session.Click;
import dev.ebla.clicks.session.PackedClicks;
import dev.ebla.clicks.session.RawClicks;
import dev.ebla.clicks.session.SessionKey;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.Selection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One task's share of the summary, on either engine. A split of raw_clicks covers few sites and
 * days, so a task counts in memory and shuffles one tally for each.
 */
final class Tallies {
  /** What {@link #add} needs of a session. */
  static final Selection COLUMNS = RawClicks.only(RawClicks.USER_AGENT, RawClicks.CLICKS);

  private static final int MAX_NAMES = 100_000;
  private static final int NAMES_PER_DAY = 10;

  private final Map<SiteDay, Tally> days = new HashMap<>();
  private int names;

  void add(Row session) {
    SessionCounter counter = new SessionCounter(session);
    PackedClicks.forEach(RawClicks.clicks(session), counter.key.start(), counter);
    counter.finish();
  }

  /** Whether it is time to {@link #drain}, to bound the task's memory. */
  boolean isFull() {
    return names + NAMES_PER_DAY * days.size() >= MAX_NAMES;
  }

  /** Hands over the tallies so far, by their rows' keys in click_summary. */
  Map<Bytes, byte[]> drain() {
    Map<Bytes, byte[]> packed = new HashMap<>();
    days.forEach((day, tally) -> packed.put(ClickSummary.rowKey(day), tally.toBytes()));
    days.clear();
    names = 0;
    return packed;
  }

  private void rank(Tally tally, Ranking ranking, @Nullable String name) {
    if (name != null && tally.add(ranking, name, 1)) {
      names++;
    }
  }

  private final class SessionCounter implements Consumer<Click> {
    private final Row row;
    private final SessionKey key;
    private final Tally firstDay;
    private Tally today;
    private long tomorrow;
    private long end;
    private long hits;
    private long pageViews;

    SessionCounter(Row row) {
      this.row = row;
      this.key = RawClicks.key(row.key());
      this.firstDay = enterDayOf(key.start());
      this.today = firstDay;
      this.end = key.start();
    }

    @Override
    public void accept(Click click) {
      if (click.time() >= tomorrow) {
        today = enterDayOf(click.time());
      }
      if (hits++ == 0) {
        rank(firstDay, Ranking.TOP_REFERRERS, Requests.referringSite(click, key.site()));
      }
      end = click.time();
      today.add(Measure.HITS, 1);
      today.add(Measure.BYTES, click.bytes());
      today.add(Measure.ofStatus(click.status()), 1);
      String page = Requests.page(click);
      if (page != null) {
        pageViews++;
        today.add(Measure.PAGE_VIEWS, 1);
        rank(today, Ranking.TOP_PAGES, page);
      } else if (pageViews > 0 && Requests.hostIsUnknown(click, key.site())) {
        String embedder = Requests.referringSite(click, key.site());
        if (embedder != null && firstDay.addEmbedder(embedder, 1)) {
          names++;
        }
      }
    }

    void finish() {
      Agent agent = Agent.of(RawClicks.userAgent(row));
      firstDay.add(Measure.SESSIONS, 1);
      firstDay.add(Measure.SESSION_SECONDS, end - key.start());
      firstDay.add(Measure.BOUNCES, pageViews <= 1 ? 1 : 0);
      firstDay.add(Measure.BOT_SESSIONS, agent.bot() ? 1 : 0);
      rank(firstDay, agent.bot() ? Ranking.BOTS : Ranking.BROWSERS, agent.family());
    }

    private Tally enterDayOf(long time) {
      SiteDay day = SiteDay.at(key.site(), time);
      Tally tally = days.computeIfAbsent(day, absent -> new Tally());
      tally.addVisitor(key.visitor());
      if (Plan.isCarried(key, day)) {
        tally.carry(row.key());
      }
      tomorrow = day.firstSecond() + SiteDay.SECONDS;
      return tally;
    }
  }
}
