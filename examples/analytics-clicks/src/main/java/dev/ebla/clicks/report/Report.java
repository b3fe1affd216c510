package dev.ebla.clicks.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.mustachejava.DefaultMustacheFactory;
import com.google.common.collect.EvictingQueue;
import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import dev.ebla.clicks.summary.DaySummary;
import dev.ebla.clicks.summary.Measure;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/**
 * One HTML page that needs no network. Text from logs reaches it only through the template's
 * escaping, and its policy lets no script run but its own.
 */
public final class Report {
  private static final int MAX_SITES = 20;
  private static final int MAX_DAYS = 366;
  private static final String CHART_LIBRARY =
      "/META-INF/resources/webjars/chart.js/4.6.4/dist/chart.umd.min.js";

  private final List<SiteSection> busiest = new ArrayList<>();
  private final Queue<DaySummary> latestDays = EvictingQueue.create(MAX_DAYS);
  private int sites;

  /** Days come by site, and then in order. */
  public void add(DaySummary day) {
    if (!latestDays.isEmpty() && !latestDays.element().site().equals(day.site())) {
      closeSite();
    }
    latestDays.add(day);
  }

  public String toHtml() throws IOException {
    if (!latestDays.isEmpty()) {
      closeSite();
    }
    String script =
        resource(CHART_LIBRARY).replaceFirst("//# sourceMappingURL=.*", "") + resource("report.js");
    Map<String, Object> page =
        Map.of(
            "sites", busiest.stream().map(SiteSection::model).toList(),
            "omitted", sites > MAX_SITES ? List.of(sites - MAX_SITES) : List.of(),
            "style", resource("report.css"),
            "script", script,
            "hash",
                Base64.getEncoder()
                    .encodeToString(Hashing.sha256().hashString(script, UTF_8).asBytes()));
    StringWriter html = new StringWriter();
    new DefaultMustacheFactory()
        .compile(new StringReader(resource("report.html")), "report")
        .execute(html, page)
        .flush();
    return html.toString();
  }

  private void closeSite() {
    sites++;
    busiest.add(new SiteSection(List.copyOf(latestDays)));
    latestDays.clear();
    busiest.sort(Comparator.comparingLong(site -> -site.total(Measure.HITS)));
    if (busiest.size() > MAX_SITES) {
      busiest.remove(MAX_SITES);
    }
  }

  /** Browsers hash a script after turning its line ends into line feeds. */
  private static String resource(String name) throws IOException {
    return Resources.toString(Resources.getResource(Report.class, name), UTF_8)
        .replace("\r\n", "\n");
  }
}
