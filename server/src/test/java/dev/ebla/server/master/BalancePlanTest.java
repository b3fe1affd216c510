package dev.ebla.server.master;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.server.metadata.TabletRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BalancePlanTest {
  private static final List<ServerInfo> SERVERS =
      Stream.of("a", "b", "c", "d")
          .map(name -> new ServerInfo(name, name + ":1", name, ""))
          .toList();
  private static final ServerInfo A = SERVERS.get(0);
  private static final ServerInfo B = SERVERS.get(1);
  private static final BalancePlan.Locality ANYWHERE = (tablet, server) -> 1;

  @Test
  void anyLayoutEndsEvenOnTheWillingServersAndThenStays() throws IOException {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      List<TabletRecord> tablets = new ArrayList<>();
      for (int i = random.nextInt(40); i >= 0; i--) {
        tablets.add(
            tablet(2 + random.nextInt(5), i, SERVERS.get(random.nextInt(1 + random.nextInt(4)))));
      }
      List<ServerInfo> willing = SERVERS.subList(random.nextInt(3), 4);

      Map<TabletRecord, ServerInfo> moves =
          new BalancePlan(willing, tablets, ANYWHERE).evenCounts().moves();
      tablets.replaceAll(one -> one.next().owner(moves.getOrDefault(one, one.owner())).at(0));

      assertThat(tablets).as("seed %d", seed).allMatch(one -> willing.contains(one.owner()));
      assertThat(spread(tablets, willing)).as("seed %d", seed).isLessThan(2);
      assertThat(tablets.stream().collect(Collectors.groupingBy(TabletRecord::tableId)).values())
          .as("seed %d", seed)
          .allMatch(table -> spread(table, willing) < 2);
      assertThat(new BalancePlan(willing, tablets, ANYWHERE).evenCounts().moves())
          .as("seed %d", seed)
          .isEmpty();
    }
  }

  @Test
  void theTabletThatMovesIsTheOneWithBlocksOnTheOtherServer() throws IOException {
    List<TabletRecord> tablets = List.of(tablet(2, 0, A), tablet(2, 1, A), tablet(2, 2, A));
    BalancePlan.Locality blocks =
        (tablet, server) -> server.equals(A) || tablet.equals(tablets.get(1)) ? 1 : 0;

    assertThat(new BalancePlan(List.of(A, B), tablets, blocks).evenCounts().moves())
        .isEqualTo(Map.of(tablets.get(1), B));
  }

  @Test
  void theRootLeavesTheServerOfMetadata() throws IOException {
    List<TabletRecord> tablets = List.of(tablet(0, 0, A), tablet(1, 0, A));

    assertThat(new BalancePlan(List.of(A, B), tablets, ANYWHERE).evenCounts().moves())
        .isEqualTo(Map.of(tablets.get(0), B));
  }

  @Test
  void loadIsEvenedOnlyWhereAnExchangeHelps() {
    assertThat(exchanged(500, 400, 10, 0)).as("two hot tablets").hasSize(2);
    assertThat(exchanged(900, 0, 10, 0)).as("one hot tablet").isEmpty();
    assertThat(exchanged(500, 400, 300, 200)).as("within a factor of two").isEmpty();
    assertThat(exchanged(50, 40, 1, 0)).as("nearly idle").isEmpty();
  }

  /** The requests of two tablets on one server, and of two on another. */
  private static Map<TabletRecord, ServerInfo> exchanged(long... requests) {
    List<TabletRecord> tablets =
        List.of(tablet(2, 0, A), tablet(2, 1, A), tablet(2, 2, B), tablet(2, 3, B));
    return new BalancePlan(List.of(A, B), tablets, ANYWHERE)
        .evenLoad(one -> requests[tablets.indexOf(one)], 100)
        .moves();
  }

  private static long spread(List<TabletRecord> tablets, List<ServerInfo> servers) {
    IntSummaryStatistics counts =
        servers.stream()
            .mapToInt(
                server -> (int) tablets.stream().filter(one -> server.equals(one.owner())).count())
            .summaryStatistics();
    return counts.getMax() - counts.getMin();
  }

  private static TabletRecord tablet(long tableId, int number, ServerInfo owner) {
    RowRange range = new RowRange(Bytes.ofLong(number), Bytes.ofLong(number + 1L));
    return TabletRecord.empty(tableId, range).next().owner(owner).at(0);
  }
}
