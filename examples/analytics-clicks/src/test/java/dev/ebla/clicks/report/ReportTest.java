package dev.ebla.clicks.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ebla.clicks.summary.DaySummary;
import dev.ebla.clicks.summary.Measure;
import dev.ebla.clicks.summary.Ranking;
import dev.ebla.clicks.summary.Ranking.Count;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

class ReportTest {
  private static final LocalDate DAY = LocalDate.of(2024, 3, 1);
  private static final String MARKUP =
      "/\"'></td></script><img src=x><script>document.title=1</script>{{site}}";

  private final Report report = new Report();

  @Test
  void aBrowserDrawsTheChartsAndShowsTextFromLogsAsText(@TempDir Path dir) throws IOException {
    report.add(day("<b>site", 0, 1000, MARKUP));
    report.add(day("<b>site", 1, 234, "/about"));
    Path page = Files.writeString(dir.resolve("report.html"), report.toHtml());

    ChromeDriver browser = browser(dir);
    try {
      browser.get(page.toUri().toString());

      assertThat(texts(browser, "h2")).containsExactly("<b>site");
      assertThat(texts(browser, "dd")).startsWith("1,234").contains("50.0%");
      assertThat(texts(browser, "td")).startsWith(MARKUP, "1,000", "/about", "234");
      assertThat(browser.findElements(By.cssSelector("img, b, [src], [href]"))).isEmpty();
      assertThat(browser.getTitle()).isEqualTo("Web traffic");
      assertThat(
              browser.executeScript(
                  "return Chart.getChart(document.querySelector('canvas')).data.datasets[1].data"))
          .isEqualTo(List.of(1000L, 234L));
      assertThat(
              browser.executeScript(
                  "return [...document.querySelectorAll('canvas')].map(c => c.getContext('2d')"
                      + ".getImageData(0, 0, c.width, c.height).data.some(v => v > 0))"))
          .isEqualTo(List.of(true, true));
      assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
    } finally {
      browser.quit();
    }
  }

  @Test
  void showsNoAddresses() throws IOException {
    report.add(day("a", 0, 1, "/whois/192.0.2.7/x"));
    report.add(day("a", 1, 1, "/ip=2001:db8::7"));
    report.add(day("a", 2, 1, "/at/2001%3Adb8%3A%3A7/12:30:45"));
    report.add(day("a", 3, 1, "/ip:2001:db8::7/from%20192.0.2.7/%2F2001%3Adb8%3A%3A7"));

    assertThat(report.toHtml())
        .contains("/whois/(address)/x", "/at/(address)/12:30:45")
        .doesNotContain("192.0.2.7", "db8:", "db8%");
  }

  @Test
  void showsTheBusiestSitesAndCountsTheRest() throws IOException {
    assertThat(new Report().toHtml()).contains("no hits yet");
    for (int site = 1; site <= 23; site++) {
      report.add(day("site" + site, 0, site, "/"));
    }

    assertThat(report.toHtml())
        .containsSubsequence(">site23<", ">site22<", ">site4<", "not shown: 3.")
        .doesNotContain(">site3<");
  }

  private static DaySummary day(String site, int day, long count, String page) {
    return new DaySummary(
        site,
        DAY.plusDays(day),
        Map.of(Measure.SESSIONS, count, Measure.HITS, count, Measure.BOUNCES, count / 2),
        Map.of(Ranking.TOP_PAGES, List.of(new Count(page, count))));
  }

  private static List<String> texts(ChromeDriver browser, String tag) {
    return browser.findElements(By.tagName(tag)).stream().map(WebElement::getText).toList();
  }

  private static ChromeDriver browser(Path dir) {
    ChromeOptions options = new ChromeOptions().setBinary(onPath("chromium"));
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-first-run",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--user-data-dir=" + dir.resolve("profile"));
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox"); // Chromium does not start as root without it.
    }
    return new ChromeDriver(
        new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(),
        options);
  }

  private static File onPath(String program) {
    Optional<File> found =
        Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .map(folder -> new File(folder, program))
            .filter(File::canExecute)
            .findFirst();
    assumeTrue(found.isPresent(), program + " is not installed");
    return found.get();
  }
}
