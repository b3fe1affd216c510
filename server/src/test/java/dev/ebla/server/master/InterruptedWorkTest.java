package dev.ebla.server.master;

import static dev.ebla.server.Fixtures.SCHEMA;
import static dev.ebla.server.Fixtures.contents;
import static dev.ebla.server.Fixtures.filesIn;
import static dev.ebla.server.Fixtures.keys;
import static dev.ebla.server.Fixtures.put;
import static dev.ebla.server.Fixtures.putAll;
import static dev.ebla.server.Fixtures.range;
import static dev.ebla.server.Fixtures.rows;
import static dev.ebla.server.Fixtures.stage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.client.EblaClient;
import dev.ebla.client.Table;
import dev.ebla.client.jobs.JobControl;
import dev.ebla.client.jobs.LoadTicket;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.server.coordination.Catalog;
import dev.ebla.server.coordination.Decisions;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import dev.ebla.server.metadata.Event;
import dev.ebla.server.metadata.Metadata;
import dev.ebla.server.metadata.PendingSplit;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.server.node.Folders;
import dev.ebla.server.node.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A master that runs only the steps that a test tells it to, and then dies. */
class InterruptedWorkTest {
  private static final Map<String, String> OLD = rows("old", "a", "b", "n", "x");
  private static final Map<String, String> NEW = rows("new", "a", "m", "z");

  private static Path root;
  private static EmbeddedCluster cluster;
  private static EblaClient client;

  private enum LastStep {
    FILES_TAKEN,
    INTENT_RECORDED,
    ONE_PREPARED,
    ALL_PREPARED,
    DECIDED,
    ONE_RESOLVED
  }

  @BeforeAll
  static void start(@TempDir Path dir) throws IOException {
    root = dir.resolve("data");
    cluster = EmbeddedCluster.start(dir, EmbeddedOptions.DEFAULTS.withServers(2));
    client = EblaClient.connect(cluster.address());
  }

  @AfterAll
  static void stop() {
    client.close();
    cluster.close();
  }

  static Stream<Object[]> deaths() {
    return Stream.of(LastStep.values())
        .flatMap(step -> Stream.of(new Object[] {step, false}, new Object[] {step, true}));
  }

  @ParameterizedTest
  @MethodSource("deaths")
  void aLoadIsAllOrNothing(LastStep last, boolean serversDieToo) throws Exception {
    Load load = new Load(client, last + "-" + serversDieToo);
    try (Node node = doomedNode(cluster)) {
      load.commitUpTo(last, elect(node));
    }
    for (int server = 0; serversDieToo && server < 2; server++) {
      cluster.killServer(server);
      cluster.startServer(server);
    }
    cluster.startMaster();
    cluster.catchUp();

    boolean decided = last.compareTo(LastStep.DECIDED) >= 0;
    JobControl jobs = JobControl.of(client);
    assertThat(contents(load.table)).isEqualTo(decided ? NEW : OLD);
    assertThat(contents(jobs.openSnapshot(load.name, RowSet.ALL))).isEqualTo(decided ? NEW : OLD);
    assertThat(jobs.beginLoad(load.name, "id").alreadyCommitted()).isEqualTo(decided);

    // The job asks again. That must load once: it removes this row only if it had not yet.
    load.table.mutate(put("later", "v"));
    assertThat(jobs.commitLoad(load.ticket.attemptId(), load.staged, RowSet.ALL)).isTrue();
    assertThat(contents(load.table)).containsAllEntriesOf(NEW).hasSize(decided ? 4 : 3);
  }

  @Test
  void tabletsApplyADecidedLoadWithoutAMaster() throws Exception {
    Load load = new Load(client, "alone");
    try (Node node = doomedNode(cluster)) {
      load.commitUpTo(LastStep.DECIDED, elect(node));
      assertThat(contents(load.table)).isEqualTo(NEW);
    } finally {
      cluster.startMaster();
    }
  }

  @Test
  void tabletsAbortARoundWhoseMasterStalls(@TempDir Path dir) throws Exception {
    EmbeddedOptions options = EmbeddedOptions.DEFAULTS.withSetting("load.max-pause", "1s");
    try (EmbeddedCluster impatient = EmbeddedCluster.start(dir, options);
        EblaClient itsClient = EblaClient.connect(impatient.address())) {
      Load load = new Load(itsClient, "stalled");
      try (Node node = doomedNode(impatient)) {
        CommitRound round = load.commitUpTo(LastStep.ALL_PREPARED, elect(node));
        assertThat(contents(load.table)).isEqualTo(OLD);
        assertThatThrownBy(round::decide).hasMessageContaining("load.max-pause");
      }
    }
  }

  @Test
  void halfACreationAndHalfADropAreCleanedUp() throws Exception {
    Load dropped = new Load(client, "half-dropped");
    long created;
    try (Node node = doomedNode(cluster)) {
      MasterState master = elect(node);
      master.catalog().drop(dropped.table.descriptor());
      created = master.catalog().newId();
      master.catalog().beginCreating(new TableDescriptor(created, "half-created", SCHEMA), "id");
      master.metadata().createIfAbsent(List.of(TabletRecord.empty(created, range("", "m"))));
    }
    cluster.startMaster();
    cluster.catchUp();
    try (Node node = new Node("observer", cluster.config().node(0))) {
      List<Long> ids = List.of(created, dropped.table.descriptor().id());
      assertThat(new Metadata(node.zk(), node.connection()).tabletsOf(ids)).isEmpty();
      assertThat(new Catalog(node.zk()).all()).noneMatch(one -> ids.contains(one.table().id()));
    }
  }

  @Test
  void aSplitIsFinishedByTheNextOwnerAndTheOldRecordCannotBeWrittenOver() throws Exception {
    Load load = new Load(client, "half-split");
    long id = load.table.descriptor().id();
    try (Node node = doomedNode(cluster)) {
      MasterState master = elect(node);
      new TabletCalls(master)
          .onEach(id, all -> true, (server, tablet, record) -> server.release(tablet));
      TabletRecord whole = master.metadata().tabletsOf(id).get(0);
      PendingSplit front = new PendingSplit(List.of(range("", "b")), whole.stack());
      TabletRecord narrowed = whole.next().narrow(range("b", "g")).split(front).at(0);
      Event split = new Event(Event.Kind.SPLIT, "");
      assertThat(master.metadata().replace(whole, narrowed, split)).isTrue();
      assertThat(master.metadata().replace(whole, narrowed, split)).as("a repeat").isTrue();
      assertThat(master.metadata().replace(whole, whole.next().at(0), split)).isFalse();

      Path stray = Files.createFile(root.resolve(Folders.newSSTable(id)));
      new FileCollector(master).sweep(id);
      assertThat(stray).as("a gap in the chain voids the pass").exists();
    }
    cluster.startMaster();
    assertThat(contents(load.table)).isEqualTo(OLD);
    assertThat(client.admin().tablets(load.name)).hasSize(4);
    cluster.catchUp();
    assertThat(filesIn(root.resolve(Folders.table(id)), ".sst")).hasSize(3);
  }

  @Test
  void aReplacedMasterCanDecideNothing() throws Exception {
    try (Node node = doomedNode(cluster)) {
      MasterState old = elect(node);
      Decisions.Round round = old.decisions().begin(LeaseId.ofLoad(999, "id"));
      // What the election of another master does.
      node.zk().change().set("master-epoch", -1, out -> {}).commit();
      assertThatThrownBy(() -> old.decisions().commit(round, 1))
          .hasMessage("another master has taken over");
    } finally {
      cluster.startMaster();
    }
  }

  private static Node doomedNode(EmbeddedCluster cluster) throws IOException {
    cluster.killMaster();
    return new Node("doomed-master", cluster.config().node(0));
  }

  private static MasterState elect(Node node) {
    return MasterState.elect(node, cluster.config().masterLimits());
  }

  /** A table of three tablets that holds OLD, and a staged overwrite with NEW. */
  private static final class Load {
    final String name;
    final Table table;
    final LoadTicket ticket;
    final List<Slice> staged;

    Load(EblaClient client, String name) throws IOException {
      this.name = name;
      client.admin().createTable(name, SCHEMA, keys("g", "p"));
      table = client.table(name);
      putAll(table, OLD);
      ticket = JobControl.of(client).beginLoad(name, "id");
      staged = stage(ticket, NEW);
    }

    CommitRound commitUpTo(LastStep last, MasterState master) throws IOException {
      LeaseId attempt = LeaseId.parse(ticket.attemptId());
      SliceStack slices =
          new Staging(master.folders(), attempt).take(ticket.table(), new SliceStack(staged));
      if (last == LastStep.FILES_TAKEN) {
        return null;
      }
      CommitRound round = new CommitRound(master, ticket.table(), attempt, slices, RowSet.ALL);
      List<TabletRecord> tablets = round.flushParticipants();
      if (last.compareTo(LastStep.ONE_PREPARED) >= 0) {
        round.prepare(last == LastStep.ONE_PREPARED ? tablets.subList(0, 1) : tablets);
      }
      if (last.compareTo(LastStep.DECIDED) >= 0) {
        round.decide();
      }
      if (last == LastStep.ONE_RESOLVED) {
        new TabletCalls(master)
            .once(tablets.subList(0, 1), (server, id, t) -> server.resolveLoad(id));
      }
      return round;
    }
  }
}
