package dev.ebla.server;

import static dev.ebla.server.Fixtures.SCHEMA;
import static dev.ebla.server.Fixtures.contents;
import static dev.ebla.server.Fixtures.failsWith;
import static dev.ebla.server.Fixtures.filesIn;
import static dev.ebla.server.Fixtures.keys;
import static dev.ebla.server.Fixtures.put;
import static dev.ebla.server.Fixtures.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.FailedRowsException;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.Limits;
import dev.ebla.model.ReadModifyWrite;
import dev.ebla.model.Row;
import dev.ebla.model.RowCheck;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.filter.Filter;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.protocol.Call;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.DataGrpc;
import dev.ebla.protocol.wire.Frame;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Transactions, refusals and the scan cache, against a cluster of two servers. */
class RowCallsTest {
  private static final Bytes ROW = Bytes.utf8("r");
  private static final Bytes Q = Bytes.utf8("q");

  private static Path folder;
  private static EmbeddedCluster cluster;
  private static EblaClient client;

  @BeforeAll
  static void start(@TempDir Path dir) throws IOException {
    folder = dir;
    cluster =
        EmbeddedCluster.start(
            dir, EmbeddedOptions.DEFAULTS.withServers(2).withSetting("cache.size", "1m"));
    client = EblaClient.connect(cluster.address());
  }

  @AfterAll
  static void stop() {
    client.close();
    cluster.close();
  }

  @Test
  void noIncrementIsLostOrDoubledBySplitsMovesAndDeaths() throws Exception {
    Table table = create("counter", SCHEMA);
    Set<Long> answers = ConcurrentHashMap.newKeySet();
    AtomicInteger unknown = new AtomicInteger();
    AtomicBoolean running = new AtomicBoolean(true);
    Runnable count =
        () -> {
          while (running.get()) {
            try {
              assertThat(answers.add(table.increment(ROW, "f", Q, 1))).isTrue();
            } catch (EblaException e) {
              assertThat(e.code()).isEqualTo(Code.OUTCOME_UNKNOWN);
              unknown.incrementAndGet();
            }
          }
        };
    List<CompletableFuture<Void>> counters =
        Stream.generate(() -> CompletableFuture.runAsync(count, task -> new Thread(task).start()))
            .limit(4)
            .toList();
    Runnable awaitMore =
        () -> {
          int wanted = answers.size() + 20;
          await().atMost(Duration.ofMinutes(1)).until(() -> answers.size() > wanted);
        };
    try {
      awaitMore.run();
      client.admin().split("counter", keys("a", "s"));
      awaitMore.run();
      client.admin().merge("counter");
      awaitMore.run();
      assertThat(unknown).as("a server that lives on leaves no outcome in doubt").hasValue(0);
      for (int server = 0; server < 2; server++) {
        cluster.stopServer(server);
        cluster.startServer(server);
        awaitMore.run();
        cluster.killServer(1 - server);
        cluster.startServer(1 - server);
        awaitMore.run();
      }
    } finally {
      running.set(false);
    }
    counters.forEach(CompletableFuture::join);

    assertThat(table.increment(ROW, "f", Q, 0))
        .isBetween((long) answers.size(), (long) answers.size() + unknown.get());
  }

  @Test
  void oneOfManyConditionalWritesWins() {
    Table table = create("race", SCHEMA);
    List<CompletableFuture<Boolean>> tries =
        IntStream.range(0, 50)
            .mapToObj(i -> table.checkAndMutateAsync(RowCheck.lacks("f", Q), put("r", "" + i)))
            .toList();

    List<Boolean> won = tries.stream().map(CompletableFuture::join).toList();
    assertThat(won).containsOnlyOnce(true);
    assertThat(contents(table)).isEqualTo(rows("" + won.indexOf(true), "r"));
  }

  @Test
  void whatIsTooLargeOrMalformedIsRefusedByNameAndTheRowStays() {
    Table table = create("refusals", SCHEMA);
    Bytes counter = Bytes.utf8("n");
    table.mutate(
        RowMutation.builder(ROW).set("f", Q, Q).set("f", counter, Bytes.ofLong(1)).build());
    Optional<Row> before = table.get(ROW, Selection.ALL_VERSIONS);
    Bytes longKey = Bytes.wrap(new byte[Limits.ROW_KEY_BYTES + 1]);
    Bytes largest = Bytes.wrap(new byte[Limits.VALUE_BYTES]);
    Supplier<RowMutation.Builder> wipe = () -> RowMutation.builder(ROW).deleteRow();
    Selection huge =
        Selection.NEWEST.where(Filter.value(Bytes.wrap(new byte[Limits.READ_REQUEST_BYTES])));
    ReadModifyWrite.Rule fine = new ReadModifyWrite.Increment("f", counter, 1);
    BiConsumer<String, Runnable> refused =
        (message, request) -> {
          assertThatThrownBy(request::run)
              .matches(
                  failsWith(Code.INVALID_ARGUMENT).or(IllegalArgumentException.class::isInstance))
              .hasMessageContaining(message);
          assertThat(table.get(ROW, Selection.ALL_VERSIONS)).isEqualTo(before);
        };

    refused.accept(
        "a row key of 65537 bytes", () -> table.mutate(RowMutation.builder(longKey).build()));
    refused.accept("a row key of 65537 bytes", () -> table.get(longKey, Selection.NEWEST));
    refused.accept("a row key of 65537 bytes", () -> table.increment(longKey, "f", Q, 1));
    refused.accept("a qualifier of", () -> table.mutate(wipe.get().set("f", longKey, Q).build()));
    refused.accept(
        "a value of", () -> table.mutate(wipe.get().set("f", Q, largest.concat(Q)).build()));
    refused.accept(
        "a row mutation of",
        () -> table.mutate(wipe.get().set("f", Q, largest).set("f", ROW, largest).build()));
    refused.accept("a request of", () -> table.get(ROW, huge));
    refused.accept("a request of", () -> table.count(RowSet.ALL, huge));
    refused.accept(
        "a value of",
        () ->
            table.readModifyWrite(
                ReadModifyWrite.of(ROW, fine, new ReadModifyWrite.Append("f", Q, largest))));
    refused.accept("unknown family 'g'", () -> table.mutate(wipe.get().set("g", Q, Q).build()));
    refused.accept("unknown family 'g'", () -> table.append(ROW, "g", Q, Q));
    refused.accept(
        "unknown family 'g'", () -> table.get(ROW, Selection.NEWEST.where(Filter.family("g"))));
    refused.accept(
        "unknown family 'g'",
        () ->
            table.checkAndMutate(
                RowCheck.finds(Selection.NEWEST),
                wipe.get().build(),
                wipe.get().deleteFamily("g").build()));
    refused.accept(
        "bad regex 'a('",
        () -> table.get(ROW, Selection.NEWEST.where(Filter.regex(Filter.Part.VALUE, "a("))));
    refused.accept("bad regex", () -> Filter.regex(Filter.Part.VALUE, "((a{999}){999}){999}"));
    refused.accept(
        "'f:q' is not a counter",
        () ->
            table.readModifyWrite(
                ReadModifyWrite.of(ROW, fine, new ReadModifyWrite.Increment("f", Q, 1))));
    refused.accept("would overflow", () -> table.increment(ROW, "f", counter, Long.MAX_VALUE));
  }

  @Test
  void aBatchNamesEachRowThatFailedAndAppliesTheOthers() {
    Table table = create("batch", SCHEMA);
    List<RowMutation> batch =
        IntStream.range(0, 100)
            .mapToObj(i -> RowMutation.builder("r" + i).set(i % 40 == 7 ? "g" : "f", Q, Q).build())
            .toList();

    assertThatThrownBy(() -> table.mutateAll(batch))
        .hasMessageStartingWith("row 'r7' and 2 more failed: unknown family 'g'")
        .isInstanceOfSatisfying(
            FailedRowsException.class,
            e ->
                assertThat(e.failures())
                    .extracting(FailedRowsException.Failure::index)
                    .containsExactly(7L, 47L, 87L));
    assertThat(table.count()).isEqualTo(97);
  }

  @Test
  void theScanCacheAnswersARepeatedGetWithoutItsBlock() throws IOException {
    StorageOptions tooLargeToCache =
        StorageOptions.ROWS.withBlockBytes(4 << 20).withCodec(StorageOptions.Codec.NONE);
    Table table =
        create(
            "hot",
            TableSchema.builder()
                .family("f")
                .group(LocalityGroup.DEFAULT, tooLargeToCache)
                .build());
    Random random = new Random(1);
    table.mutateAll(
        IntStream.range(0, 200)
            .mapToObj(i -> put("r" + i, Long.toString(random.nextLong()).repeat(500)))
            .toList());
    client.admin().flush("hot");
    Optional<Row> hot = table.get(Bytes.utf8("r1"), Selection.NEWEST);

    for (Path file : filesIn(folder, ".sst")) {
      if (Files.size(file) > 1 << 20) {
        Files.write(file, new byte[(int) Files.size(file)]);
      }
    }

    assertThat(table.get(Bytes.utf8("r1"), Selection.NEWEST)).isPresent().isEqualTo(hot);
    assertThatThrownBy(() -> table.get(Bytes.utf8("r2"), Selection.NEWEST))
        .matches(failsWith(Code.STORAGE));
    client.admin().dropTable("hot");
  }

  @Test
  void aClientThatReadsNoRepliesHasNoMoreCallsStarted() {
    Table table = create("deaf", SCHEMA);
    table.mutate(put("r", "x".repeat(100_000)));
    ByteWriter calls = new ByteWriter();
    for (int id = 0; id <= 500; id++) {
      Call call =
          id < 500 ? new Call.Get(ROW, Selection.NEWEST) : new Call.Mutate(put("last", "v"));
      calls
          .writeVarint(id)
          .writeVarint(table.descriptor().id())
          .writeBytes(Packing.bytes(Packing.pack(call::writeTo)));
    }
    Channel server = client.connection().channel(client.admin().tablets("deaf").get(0).server());
    ClientCall<Frame, Frame> stream =
        server.newCall(DataGrpc.getCallsMethod(), CallOptions.DEFAULT);
    stream.start(new ClientCall.Listener<>() {}, new io.grpc.Metadata());
    stream.sendMessage(Frame.newBuilder().setItems(Packing.wrap(calls)).build());

    await().during(Duration.ofMillis(500)).until(() -> table.count() == 1);

    stream.request(Integer.MAX_VALUE);
    await().atMost(Duration.ofMinutes(1)).until(() -> table.count() == 2);
    stream.halfClose();
  }

  private static Table create(String name, TableSchema schema) {
    client.admin().createTable(name, schema, List.of());
    return client.table(name);
  }
}
