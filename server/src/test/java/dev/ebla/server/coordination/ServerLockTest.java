package dev.ebla.server.coordination;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.protocol.ServerInfo;
import dev.ebla.server.embedded.EmbeddedZooKeeper;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerLockTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  @Test
  void aServerThatWasPausedAnswersOnlyOnceZooKeeperHasConfirmedItsLock(@TempDir Path dir)
      throws IOException {
    AtomicLong nanos = new AtomicLong(Long.MAX_VALUE - 5);
    try (EmbeddedZooKeeper server = new EmbeddedZooKeeper(dir);
        Zk zk = Zk.connect(server.address(), "/ebla", TIMEOUT)) {
      ServerLock lock =
          new ServerLock(zk, new ServerInfo("one", "h:1", "h", ""), TIMEOUT, nanos::get);
      nanos.addAndGet(TIMEOUT.toNanos() / 2);
      lock.check();
      assertThat(new Members(zk).liveServers()).containsOnlyKeys("one");

      nanos.addAndGet(TIMEOUT.toNanos() / 2);
      assertThatThrownBy(lock::check).hasMessageContaining("lock");
      assertThat(lock.renew()).isTrue();
      lock.check();

      zk.change().delete("servers/one", Zk.ANY_VERSION).commit();
      assertThat(lock.renew()).isFalse();
      assertThatThrownBy(lock::check).hasMessageContaining("lock");
    }
  }
}
