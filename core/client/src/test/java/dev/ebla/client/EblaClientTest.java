package dev.ebla.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.client.internal.Connection;
import dev.ebla.client.internal.Failures;
import dev.ebla.protocol.wire.MasterGrpc;
import dev.ebla.protocol.wire.Nothing;
import dev.ebla.protocol.wire.TableRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.concurrent.Future;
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

  /** A socket that is never read is what a frozen server looks like. */
  @Test
  void aCallWithNoDeadlineDoesNotWaitForEverForAFrozenServer() throws IOException {
    try (ServerSocket frozen = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      String server = "127.0.0.1:" + frozen.getLocalPort();
      try (Connection connection = new Connection("ebla://" + server, Duration.ofDays(1))) {
        Future<Nothing> reply =
            MasterGrpc.newFutureStub(connection.channel(server))
                .flushTable(TableRequest.getDefaultInstance());
        assertThatThrownBy(() -> Failures.await(reply)).hasMessage("the server does not answer");
      }
    }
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
