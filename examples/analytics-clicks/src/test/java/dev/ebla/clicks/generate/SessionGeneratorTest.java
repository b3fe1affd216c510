package dev.ebla.clicks.generate;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.net.InetAddresses;
import dev.ebla.clicks.NaiveModel;
import dev.ebla.clicks.session.Hit;
import dev.ebla.clicks.session.Session;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SessionGeneratorTest {
  private static List<Session> generate(int count, long seed) {
    return Lists.newArrayList(new SessionGenerator(count, seed));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 5000})
  void itsHitsFormExactlyTheSessionsAskedFor(int count) {
    List<List<Hit>> sessions = NaiveModel.unpack(generate(count, 1));
    assertThat(NaiveModel.sessions(sessions.stream().flatMap(List::stream).toList()))
        .hasSize(count)
        .isEqualTo(sessions);
  }

  @Test
  void theSeedDecidesEverything() {
    assertThat(generate(100, 1)).isEqualTo(generate(100, 1)).isNotEqualTo(generate(100, 2));
  }

  @Test
  void usesOnlyReservedAddressesAndDomains() {
    String domain = "[a-z]+\\.example(\\.com|\\.net|\\.org)?";
    for (List<Hit> session : NaiveModel.unpack(generate(3000, 1))) {
      Hit hit = session.get(0);
      assertThat(hit.visitor().address())
          .matches("(192\\.0\\.2\\.|198\\.51\\.100\\.|203\\.0\\.113\\.|2001:db8:).*")
          .matches(InetAddresses::isInetAddress);
      assertThat(hit.site()).matches(domain);
      assertThat(hit.click().referrer()).matches("-|https://" + domain + "/.*");
    }
  }
}
