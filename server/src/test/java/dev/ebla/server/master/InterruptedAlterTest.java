package dev.ebla.server.master;

import static dev.ebla.server.Fixtures.contents;
import static dev.ebla.server.Fixtures.filesIn;
import static dev.ebla.server.Fixtures.keys;
import static dev.ebla.server.Fixtures.put;
import static dev.ebla.server.Fixtures.putAll;
import static dev.ebla.server.Fixtures.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.client.EblaClient;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.Alteration;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.SchemaChange;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.node.Folders;
import dev.ebla.server.node.Node;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A master that dies partway through loosening a rule, which is the alter with the most steps. */
class InterruptedAlterTest {
  private static final TableSchema OLD =
      TableSchema.builder().family("f", GcRule.parse("age=1d")).build();
  private static Path root;
  private static EmbeddedCluster cluster;
  private static EblaClient client;

  private enum LastStep {
    CLOCK_STOPPED,
    REWRITTEN,
    PAUSED,
    DECIDED
  }

  @BeforeAll
  static void start(@TempDir Path dir) throws IOException {
    root = dir.resolve("data");
    cluster = EmbeddedCluster.start(dir);
    client = EblaClient.connect(cluster.address());
  }

  @AfterAll
  static void stop() throws IOException {
    client.close();
    cluster.kill();
  }

  @ParameterizedTest
  @CsvSource({
    "CLOCK_STOPPED, false",
    "REWRITTEN, false",
    "PAUSED, true",
    "DECIDED, false",
    "DECIDED, true"
  })
  void theNextMasterFinishesOrUndoesIt(LastStep last, boolean serverDiesToo) throws Exception {
    String name = last + "-" + serverDiesToo;
    TableDescriptor before = client.admin().createTable(name, OLD, keys("m"));
    Table table = client.table(name);
    putAll(table, rows("v", "a", "z"));
    table.mutate(
        RowMutation.builder("expired").set("f", Bytes.utf8("q"), 1, Bytes.utf8("v")).build());
    Alteration plan =
        new Alteration(OLD, SchemaChange.of(OLD).setRule("f", GcRule.KEEP_ALL).build());

    cluster.killMaster();
    try (Node node = new Node("doomed-master", cluster.config().node(0))) {
      alterUpTo(last, MasterState.elect(node, cluster.config().masterLimits()), table, plan);
    }
    if (serverDiesToo) {
      cluster.killServer(0);
      cluster.startServer(0);
    }
    cluster.startMaster();
    cluster.catchUp();

    assertThat(client.admin().describeTable(name).schema())
        .isEqualTo(last == LastStep.DECIDED ? plan.result() : OLD);
    assertThat(contents(table)).isEqualTo(rows("v", "a", "meanwhile", "z"));
    client.admin().compact(name);
    cluster.catchUp();
    assertThat(contents(table)).isEqualTo(rows("v", "a", "meanwhile", "z"));
    // A job's lease on the first pass may stay for a day, but none on what the alter wrote.
    assertThat(filesIn(root.resolve(Folders.table(before.id())), ".sst"))
        .isNotEmpty()
        .noneMatch(file -> file.toString().contains("-alter-"));
  }

  private static void alterUpTo(LastStep last, MasterState master, Table table, Alteration plan)
      throws Exception {
    TableDescriptor old = table.descriptor();
    new Loads(master)
        .commitOnce(
            LeaseId.ofRequest(old.id(), LeaseId.Kind.ALTER, "stop"),
            SliceStack.EMPTY,
            RowSet.NONE,
            round -> round.decide(micros -> plan.stopped(OLD, micros)));
    LeaseId attempt = LeaseId.ofRequest(old.id(), LeaseId.Kind.ALTER, "loosen");
    Rewrite rewrite =
        new Rewrite(master, attempt, new TableDescriptor(old.id(), old.name(), plan.result()));
    if (last != LastStep.CLOCK_STOPPED) {
      master.leases().grant(attempt, master.limits().lease());
      rewrite.catchUp();
    }
    table.mutate(put("meanwhile", "v"));
    if (last.compareTo(LastStep.PAUSED) >= 0) {
      CommitRound round =
          new CommitRound(
              master,
              master.catalog().requireLive(old.id()),
              attempt,
              SliceStack.EMPTY,
              RowSet.NONE);
      round.prepare(round.flushParticipants());
      round.amend(rewrite.slicesFor(round.paused()));
      if (last == LastStep.DECIDED) {
        round.decide(micros -> plan.result());
      }
    }
  }
}
