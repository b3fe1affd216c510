package dev.ebla.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EblaClientTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "127.0.0.1:1",
        "ebla://",
        "ebla://127.0.0.1",
        "ebla://a b:1",
        "ebla://127.0.0.1:99999",
        "ebla://127.0.0.1:1,"
      })
  void aMalformedAddressIsRefused(String address) {
    assertThatThrownBy(() -> EblaClient.connect(address))
        .isInstanceOf(EblaException.class)
        .hasMessage(
            "'" + address + "' is not a cluster's address; write ebla://host:port[,host:port]");
  }

  @Test
  void aClusterThatIsNotRunningFailsInOneLine() throws IOException {
    String address;
    try (ServerSocket unused = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      address = "ebla://127.0.0.1:" + unused.getLocalPort();
    }
    assertThatThrownBy(() -> EblaClient.connect(address))
        .isInstanceOfSatisfying(
            EblaException.class,
            e -> assertThat(e.code()).isEqualTo(EblaException.Code.UNREACHABLE))
        .hasMessage(
            "cannot reach %s (Connection refused); check the address, and that the cluster is running",
            address);
  }
}
