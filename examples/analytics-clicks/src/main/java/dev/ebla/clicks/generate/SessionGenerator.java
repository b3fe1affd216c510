package dev.ebla.clicks.generate;

import static dev.ebla.clicks.session.Click.ABSENT;

import dev.ebla.clicks.session.Click;
import dev.ebla.clicks.session.Session;
import dev.ebla.clicks.session.Visitor;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Random;

/**
 * Exactly so many sessions, in time order, with a daily rhythm, returning visitors and popular
 * pages. They take a week, or a day for each 100,000 if that is longer. Addresses and domains are
 * those reserved for examples (RFC 5737, 3849 and 2606).
 */
public final class SessionGenerator implements Iterator<Session> {
  private static final LocalDate FIRST_DAY = LocalDate.of(2026, 1, 5);
  private static final long DAY_SECONDS = 24 * 60 * 60;
  private static final long SESSIONS_PER_DAY = 100_000;
  private static final int MAX_REGULARS = 1 << 20;
  private static final int MAX_PAGE_VIEWS = 40;

  private static final List<String> SITES =
      List.of("www.example.com", "shop.example.net", "blog.example.org");
  private static final List<String> NETWORKS = List.of("192.0.2.", "198.51.100.", "203.0.113.");
  private static final List<String> SECTIONS =
      List.of("articles", "products", "docs", "news", "help", "about");
  private static final List<String> ASSETS =
      List.of("/static/site.css", "/static/app.js", "/static/logo.svg", "/favicon.ico");
  private static final List<String> REFERRERS =
      List.of(
          ABSENT,
          "https://search.example/",
          "https://social.example/feed",
          "https://news.example/item",
          "https://mail.example/");
  private static final List<String> AGENTS =
      List.of(
          "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko)"
              + " Chrome/131.0.0.0 Safari/537.36",
          "Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML,"
              + " like Gecko) Version/18.1 Mobile/15E148 Safari/604.1",
          "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko)"
              + " Chrome/131.0.0.0 Mobile Safari/537.36",
          "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like"
              + " Gecko) Version/18.1 Safari/605.1.15",
          "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0",
          "Mozilla/5.0 (compatible; ExampleBot/2.1; +https://search.example/bot)",
          "curl/8.5.0");

  private final long firstSecond;
  private final long count;
  private final long days;
  private final Random random;

  /** For each regular visitor, the last second at which a hit would extend its last session. */
  private final long[] busyUntil;

  private long made;

  public SessionGenerator(long count, long seed) {
    this(FIRST_DAY, Math.max(7, count / SESSIONS_PER_DAY), count, seed);
  }

  /** Sessions that all start on one day. */
  public SessionGenerator(LocalDate day, long count, long seed) {
    this(day, 1, count, seed);
  }

  private SessionGenerator(LocalDate firstDay, long days, long count, long seed) {
    this.firstSecond = firstDay.toEpochDay() * DAY_SECONDS;
    this.count = count;
    this.days = days;
    this.random = new Random(seed);
    this.busyUntil = new long[(int) Math.min(MAX_REGULARS, count / 2 + 1)];
  }

  public double fractionMade() {
    return (double) made / count;
  }

  @Override
  public boolean hasNext() {
    return made < count;
  }

  @Override
  public Session next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    long start = nextStart();
    int regular = skewed(busyUntil.length);
    boolean free = busyUntil[regular] < start;
    Session session = session(visitor(free ? regular : busyUntil.length + made), start);
    if (free) {
      busyUntil[regular] = session.end() + Session.GAP_SECONDS;
    }
    made++;
    return session;
  }

  /** Spreads the sessions evenly, then bends the clock so that they crowd around noon. */
  private long nextStart() {
    double day = (made + random.nextDouble()) * days / count;
    double bent = day + 0.5 * StrictMath.sin(2 * Math.PI * day) / (2 * Math.PI);
    return firstSecond + (long) (bent * DAY_SECONDS);
  }

  private static Visitor visitor(long number) {
    int networks = NETWORKS.size();
    String address =
        number < 254L * networks
            ? NETWORKS.get((int) number % networks) + (number / networks + 1)
            : "2001:db8:" + group(number >> 32) + group(number >> 16) + group(number) + ":1";
    double taste = (number * 0.618_033_988_75) % 1;
    return new Visitor(address, AGENTS.get((int) (taste * taste * AGENTS.size())));
  }

  private static String group(long bits) {
    return Long.toHexString(bits & 0xFFFF) + ":";
  }

  private Session session(Visitor visitor, long start) {
    String site = pick(SITES);
    Session.Builder session = new Session.Builder(site, visitor, start);
    String referrer = pick(REFERRERS);
    long time = start;
    int views = 0;
    do {
      String page = random.nextInt(5) == 0 ? "/" : "/" + pick(SECTIONS) + "/" + skewed(500);
      session.add(click(time, page, referrer));
      referrer = "https://" + site + page;
      if (views == 0 && random.nextInt(3) == 0) {
        for (String asset : ASSETS) {
          time += random.nextInt(2);
          session.add(click(time, asset, referrer));
        }
      }
      time += 2 + skewed(400);
    } while (++views < MAX_PAGE_VIEWS && random.nextInt(100) < 58);
    return session.build();
  }

  private Click click(long time, String path, String referrer) {
    int luck = random.nextInt(1000);
    int status = luck < 880 ? 200 : luck < 965 ? 304 : luck < 997 ? 404 : 500;
    long bytes =
        switch (status) {
          case 200 -> 2_000 + Math.floorMod(path.hashCode() * 7919, 60_000);
          case 304 -> 0;
          default -> 512;
        };
    String request = "GET " + path + " HTTP/1.1";
    return new Click(time, 0, request, status, bytes, referrer, ABSENT, ABSENT, ABSENT, ABSENT);
  }

  private String pick(List<String> commonestFirst) {
    return commonestFirst.get(skewed(commonestFirst.size()));
  }

  /** From 0 up to, not including, {@code bound}; the smaller, the likelier. */
  private int skewed(int bound) {
    double even = random.nextDouble();
    return (int) (even * even * bound);
  }
}
