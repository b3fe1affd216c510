package dev.ebla.storage.sstable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.storage.FileSystems;
import dev.ebla.storage.entry.RowEdit;
import dev.ebla.storage.memtable.Memtable;
import dev.ebla.storage.merge.Compactions;
import dev.ebla.storage.merge.RowCursor;
import dev.ebla.storage.merge.TabletView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SSTableTest {
  private static final TableSchema RAW = TableSchema.builder().family("f").build();
  private static final TableSchema TYPED =
      TableSchema.builder()
          .key("k", ColumnType.INT)
          .column("n", ColumnType.DOUBLE)
          .column("s", ColumnType.STRING)
          .build();

  @TempDir Path folder;
  private FileSystem fs;
  private SSTableStore store;

  @BeforeEach
  void open() throws IOException {
    fs = FileSystems.open(folder.toUri(), new Configuration());
    store = new SSTableStore(fs, new org.apache.hadoop.fs.Path(folder.toUri()), 64 << 20);
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void aFlippedBitAnywhereOrALostTailIsAnErrorThatNamesTheFile() throws IOException {
    Slice slice = write(TYPED, 150, i -> typed(i, i * i * 1.5, "colour " + i % 7));
    Path file = folder.resolve(slice.file());
    byte[] whole = Files.readAllBytes(file);
    readEverything(slice);

    for (int at = 0; at < whole.length; at++) {
      byte[] flipped = whole.clone();
      flipped[at] ^= (byte) (1 << at % 8);
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, at))) {
        store.close();
        Files.write(file, damaged);
        assertThatThrownBy(() -> readEverything(slice))
            .as("byte %d", at)
            .isInstanceOf(IOException.class)
            .hasMessageContaining(slice.file());
      }
    }
  }

  @Test
  void theBloomFilterAnswersMostAbsentRowsWithoutReading() throws IOException {
    assertThat(getsThatRead(afterOneGet(StorageOptions.ROWS), "x", Selection.NEWEST))
        .isBetween(1, 50);
  }

  @Test
  void aFilterOfColumnsAnswersForAbsentColumnsOfStoredRows() throws IOException {
    TabletView cachedOnly =
        afterOneGet(StorageOptions.ROWS.withBloomFilter(StorageOptions.BloomFilter.ROW_AND_COLUMN));

    assertThat(getsThatRead(cachedOnly, "", Selection.NEWEST.column("f", Bytes.utf8("other"))))
        .isBetween(1, 120);
    assertThat(getsThatRead(cachedOnly, "", Selection.NEWEST.column("f", Bytes.utf8("q"))))
        .isGreaterThan(1900);
  }

  @Test
  void aGetLeavesItsBlockInTheCacheForTheRowsBesideIt() throws IOException {
    assertThat(getsThatRead(afterOneGet(StorageOptions.ROWS), "", Selection.NEWEST))
        .isBetween(1900, 1990);
  }

  @Test
  void anInMemoryGroupNeedsNoReadAfterItsFirst() throws IOException {
    assertThat(
            getsThatRead(afterOneGet(StorageOptions.ROWS.withInMemory(true)), "", Selection.NEWEST))
        .isZero();
  }

  @Test
  void aPausedScanLeavesWhatItReadAheadToItsNextPage() throws IOException {
    Slice slice =
        write(
            RAW,
            2000,
            i ->
                RowMutation.builder("row" + (1000 + i))
                    .set("f", "q", ("" + i).repeat(250))
                    .build());
    RowCursor page = view(RAW, slice, store).scan(RowSet.ALL, Selection.NEWEST);
    for (int i = 0; i < 500; i++) {
      page.nextRow();
    }
    Bytes next = page.row().successor();
    page.pauseAt(next);

    TabletView cachedOnly = view(RAW, slice, store.cachedOnly());
    RowSet rest = RowSet.of(RowRange.from(next));
    RowCursor resumed = cachedOnly.scan(rest, Selection.NEWEST);
    assertThat(resumed.nextRow()).isTrue();
    assertThat(resumed.row()).isEqualTo(Bytes.utf8("row1500"));
    assertThatThrownBy(cachedOnly.scan(rest, Selection.NEWEST)::nextRow)
        .isInstanceOf(NotCachedException.class);
  }

  /** A view that may not read the file system, of 2,000 rows in about 30 blocks. */
  private TabletView afterOneGet(StorageOptions options) throws IOException {
    TableSchema schema =
        TableSchema.builder().family("f").group(LocalityGroup.DEFAULT, options).build();
    Slice slice =
        write(
            schema,
            2000,
            i -> RowMutation.builder("row" + i).set("f", "q", "v".repeat(999)).build());
    Row present =
        view(schema, slice, store).get(Bytes.utf8("row1"), Selection.NEWEST).orElseThrow();
    TabletView cachedOnly = view(schema, slice, store.cachedOnly());
    assertThat(cachedOnly.get(present.key(), Selection.NEWEST)).contains(present);
    return cachedOnly;
  }

  private static int getsThatRead(TabletView cachedOnly, String keySuffix, Selection selection)
      throws IOException {
    int reads = 0;
    for (int i = 0; i < 2000; i++) {
      try {
        cachedOnly.get(Bytes.utf8("row" + i + keySuffix), selection);
      } catch (NotCachedException e) {
        reads++;
      }
    }
    return reads;
  }

  @Test
  void aWideRowSpansBlocksOfTheUsualSize() throws IOException {
    Slice slice =
        write(
            RAW,
            20_000,
            i ->
                RowMutation.builder("wide").set("f", "q" + (100_000 + i), "v".repeat(100)).build());

    assertThat(store.table(slice).index.blocks()).hasSizeBetween(30, 40);
    assertThat(
            view(RAW, slice, store).get(Bytes.utf8("wide"), Selection.NEWEST).orElseThrow().cells())
        .hasSize(20_000);
  }

  @Test
  void aDictionaryThatFillsUpLeavesLaterBlocksPlain() throws IOException {
    IntFunction<String> text = i -> i % 2 == 0 ? "again" : ("" + (1_000_000 + i)).repeat(300);
    Slice slice = write(TYPED, 12_000, i -> typed(i, 0, text.apply(i)));

    RowCursor cursor = view(TYPED, slice, store).scan(RowSet.ALL, Selection.NEWEST);
    for (int i = 0; i < 12_000; i++) {
      assertThat(cursor.nextRow()).isTrue();
      assertThat(TYPED.typed().values(cursor.readRow())).containsEntry("s", text.apply(i));
    }
    SSTable table = store.table(slice);
    assertThat(store.reader(slice).dictionary(stripeOf(table, 0, "s").track()).count())
        .isBetween(3000, 4000);
  }

  @Test
  void theIndexBoundsEachStripeInItsTypesOrder() throws IOException {
    SSTable table = store.table(write(TYPED, 5000, i -> typed(i, -i - 1, "s")));

    StripeInfo second = stripeOf(table, 1, "n");
    ColumnType type = ColumnType.DOUBLE;
    assertThat(Double.longBitsToDouble(type.fromKeyBits(second.min()))).isEqualTo(-5000.0);
    assertThat(Double.longBitsToDouble(type.fromKeyBits(second.max()))).isEqualTo(-4097.0);
  }

  private static StripeInfo stripeOf(SSTable table, int block, String column) {
    return table.index.blocks().get(block).stripes().stream()
        .filter(
            stripe -> table.index.tracks().get(stripe.track()).qualifier().toUtf8().equals(column))
        .findFirst()
        .orElseThrow();
  }

  private void readEverything(Slice slice) throws IOException {
    Bytes key = TYPED.typed().encodeKey(List.of(3));
    view(TYPED, slice, store).scan(RowSet.of(RowRange.row(key)), Selection.ALL_VERSIONS).nextRow();
  }

  private static RowMutation typed(int key, double number, String text) {
    return TYPED.typed().upsert(Map.of("k", key, "n", number, "s", text));
  }

  private Slice write(TableSchema schema, int count, IntFunction<RowMutation> mutation)
      throws IOException {
    Memtable memtable = new Memtable();
    for (int i = 0; i < count; i++) {
      memtable.apply(RowEdit.of(schema, mutation.apply(i), 1000 + i));
    }
    return Compactions.flush(store, schema, memtable, () -> new NewFile("one.sst", List.of()))
        .get(0);
  }

  private static TabletView view(TableSchema schema, Slice slice, SSTableStore store) {
    return new TabletView(schema, List.of(), new SliceStack(List.of(slice)), store, 0);
  }
}
