package dev.ebla.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.ebla.client.Table;
import dev.ebla.client.TabletLocation;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EblaExtensionTest {
  @RegisterExtension
  static EblaExtension ebla = EblaExtension.embedded(2).startingAt(Instant.ofEpochSecond(1_000));

  @Test
  void theClockGivesTimestampsAndAgesCells() {
    Table table = create(ebla, "aging", GcRule.parse("age=1d"), List.of());
    table.mutate(RowMutation.builder("r").set("f", "q", "v").build());

    assertThat(table.get(Bytes.utf8("r"), Selection.NEWEST).get().cells().get(0).timestamp())
        .isBetween(1_000_000_000L, 1_000_001_000L);
    ebla.clock().advance(Duration.ofHours(23));
    assertThat(table.count()).isOne();
    ebla.clock().advance(Duration.ofHours(2));
    assertThat(table.count()).isZero();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ebla.clock().advance(Duration.ofSeconds(-1)));
  }

  @Test
  void aKilledServersRowsMoveToAnother() throws IOException {
    List<Bytes> keys = Stream.of("a", "b", "c", "d", "e", "f").map(Bytes::utf8).toList();
    Table table = create(ebla, "moving", GcRule.KEEP_ALL, keys);
    keys.forEach(key -> table.mutate(RowMutation.builder(key).set("f", "q", "v").build()));
    assertThat(servers()).contains(ebla.serverAddress(0));

    ebla.killServer(0);

    assertThat(table.count()).isEqualTo(keys.size());
    assertThat(servers()).containsOnly(ebla.serverAddress(1));
    ebla.startServer(0);
  }

  @Test
  void saysHowToRegisterIt() {
    assertThatIllegalStateException()
        .isThrownBy(() -> EblaExtension.embedded().client())
        .withMessageContaining("@RegisterExtension");
  }

  @Nested
  class InAFieldThatIsNotStatic {
    @RegisterExtension EblaExtension own = EblaExtension.embedded();

    @RepeatedTest(2)
    void eachTestHasANewCluster() {
      assertThat(own.client().admin().tables()).isEmpty();
      create(own, "left_behind", GcRule.KEEP_ALL, List.of());
      assertThat(ebla.client().admin().tables()).doesNotContain("left_behind");
    }
  }

  private static Stream<String> servers() {
    return ebla.client().admin().tablets("moving").stream().map(TabletLocation::server);
  }

  private static Table create(EblaExtension in, String name, GcRule rule, List<Bytes> splits) {
    in.client().admin().createTable(name, TableSchema.builder().family("f", rule).build(), splits);
    return in.client().table(name);
  }
}
