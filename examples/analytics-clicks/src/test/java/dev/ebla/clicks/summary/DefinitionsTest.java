package dev.ebla.clicks.summary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.clicks.session.Click;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefinitionsTest {
  @ParameterizedTest
  @CsvSource({
    "GET /a?who=me HTTP/1.1, 200, /a",
    "GET /v1.css/index.html HTTP/1.1, 304, /v1.css/index.html",
    "GET /a#top, 0, /a",
    "GET /logo.PNG?v=2 HTTP/1.1, 200,",
    "GET /a HTTP/1.1, 301,",
    "GET /a HTTP/1.1, 404,",
    "HEAD /a HTTP/1.1, 200,",
    "\\x16\\x03, 200,"
  })
  void aPageViewIsASuccessfulGetOfAnythingButAnAsset(String request, int status, String page) {
    assertThat(Requests.page(click(request, status, "-"))).isEqualTo(page);
  }

  @ParameterizedTest
  @CsvSource({
    "https://WWW.Search.example/?q=me, search.example",
    "http://me:secret@mail.example:8080/, mail.example",
    "android-app://com.example.app, com.example.app",
    "https://www.own.example/a,",
    "-,"
  })
  void aReferrerIsAnotherSitesHost(String referrer, String host) {
    assertThat(Requests.referringSite(click("", 200, referrer), "own.example")).isEqualTo(host);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0 | Firefox | false",
        "Mozilla/5.0 (compatible; ExampleBot/2.1) | ExampleBot | true",
        "- | Other | false"
      })
  void agentsAreBrowsersOrBots(String userAgent, String family, boolean bot) {
    assertThat(Agent.of(userAgent)).isEqualTo(new Agent(family, bot));
  }

  private static Click click(String request, int status, String referrer) {
    return new Click(0, 0, request, status, 0, referrer, "-", "-", "-", "-");
  }
}
