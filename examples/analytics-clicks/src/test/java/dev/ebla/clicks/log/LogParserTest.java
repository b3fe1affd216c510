package dev.ebla.clicks.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.clicks.Logs;
import dev.ebla.clicks.session.Click;
import dev.ebla.clicks.session.Hit;
import dev.ebla.clicks.session.Visitor;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogParserTest {
  private static final String TIME = " [01/Mar/2024:14:00:00 +0200] ";
  private static final String COMMON = "192.0.2.1 - -" + TIME + "\"GET / HTTP/1.1\" 200 5";
  private static final String FULL =
      "WWW.Example.com:443 2001:db8::1 - ann lee"
          + TIME
          + "\"GET /a?q=\\\"b\\\" HTTP/2.0\" 404 17 \"http://example.org/\" \"curl \\\\\" 0.25 \"x\"";

  private static Hit parse(String line) throws UnreadableLineException {
    return new LogParser(null).parse(line, true);
  }

  @Test
  void keepsEveryField() throws Exception {
    assertThat(parse(FULL))
        .isEqualTo(
            new Hit(
                "www.example.com",
                new Visitor("2001:db8::1", "curl \\\\"),
                new Click(
                    Logs.NOON,
                    7200,
                    "GET /a?q=\\\"b\\\" HTTP/2.0",
                    404,
                    17,
                    "http://example.org/",
                    "WWW.Example.com:443",
                    "-",
                    "ann lee",
                    "0.25 \"x\"")));
  }

  @Test
  void commonFormatEqualsCombinedWithDashes() throws Exception {
    assertThat(parse(COMMON)).isEqualTo(parse(COMMON + " \"-\" \"-\""));
    assertThat(parse(COMMON + " 1234").click().extra()).isEqualTo("1234");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          192.0.2.1 - -                       | default       | 192.0.2.1            | -
          ::1 identd bob                      | default       | ::1                  | bob
          host.example - a [b] c              | default       | host.example         | a [b] c
          192.0.2.1, 192.0.2.2 - -            | default       | 192.0.2.1, 192.0.2.2 | -
          a.example 192.0.2.1, 192.0.2.2 - "" | a.example     | 192.0.2.1, 192.0.2.2 | ""
          [2001:db8::2]:80 192.0.2.1 - -      | [2001:db8::2] | 192.0.2.1            | -
          - 192.0.2.1 - -                     | default       | 192.0.2.1            | -
          """)
  void tellsHostFromClientAndUser(String start, String site, String client, String user)
      throws Exception {
    Hit hit = parse(start + TIME + "\"GET / HTTP/1.1\" 200 5");
    assertThat(hit.site()).isEqualTo(site);
    assertThat(hit.visitor().address()).isEqualTo(client);
    assertThat(hit.click().user()).isEqualTo(user);
  }

  @Test
  void aGivenSiteTakesThePlaceOfTheHost() throws Exception {
    assertThat(new LogParser("mine").parse(FULL, true).site()).isEqualTo("mine");
  }

  @Test
  void oddRequestsAreStillHits() throws Exception {
    Click junk = parse("192.0.2.1 - -" + TIME + "\"\\x80w\\x01\" 400 -").click();
    assertThat(junk.request()).isEqualTo("\\x80w\\x01");
    assertThat(junk.bytes()).isZero();
    assertThat(parse("192.0.2.1 - -" + TIME + "\"\" 400 0").click().request()).isEmpty();
    assertThat(parse("192.0.2.1 - -" + TIME + "\"GET /\"x\"y\" 200 1").click().request())
        .isEqualTo("GET /\"x\"y");
    assertThat(parse(COMMON + " \"-\" \"cut sho").visitor().userAgent()).isEqualTo("cut sho");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Bad line                                                           | no [time]
          192.0.2.1 [01/Mar/2024:14:00:00 +0200] "GET /" 200 5               | no client
          Mar 1 web nginx: ::1 - - [01/Mar/2024:14:00:00 +0200] "GET /" 200 5 | does not start
          ::1 - - [30/Feb/2024:14:00:00 +0200] "GET /" 200 5                 | time is not like
          ::1 - - [01/Mar/2024:14:00:00] "GET /" 200 5                       | time is not like
          ::1 - - [01/Mar/1969:14:00:00 +0200] "GET /" 200 5                 | outside the years
          ::1 - - [01/Mar/2024:14:00:00 +0200] "GET / 200 5                  | status
          ::1 - - [01/Mar/2024:14:00:00 +0200] "GET /" 2000 5                | status
          ::1 - - [01/Mar/2024:14:00:00 +0200] "GET /" 200 -5                | size
          ::1 - - [01/Mar/2024:14:00:00 +0200] "GET /" 200 99999999999999999999 | size
          """)
  void saysWhyALineIsUnreadable(String line, String reason) {
    assertThatThrownBy(() -> parse(line))
        .isInstanceOf(UnreadableLineException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void aDamagedLineIsAHitOrUnreadableAndNeverACrash() {
    Random random = new Random(1);
    String marks = "[]\"\\ ,-:/0x";
    int unreadable = 0;
    for (int i = 0; i < 20_000; i++) {
      StringBuilder line = new StringBuilder(FULL);
      for (int edits = random.nextInt(4); edits >= 0; edits--) {
        int at = random.nextInt(line.length());
        line.replace(at, at + random.nextInt(30), "" + marks.charAt(random.nextInt(11)));
      }
      try {
        parse(line.toString());
      } catch (UnreadableLineException e) {
        unreadable++;
      }
    }
    assertThat(unreadable).isBetween(1, 19_999);
  }
}
