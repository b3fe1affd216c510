package dev.ebla.storage.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.storage.FileSystems;
import dev.ebla.storage.entry.ColumnFilter;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.entry.RowEdit;
import dev.ebla.storage.memtable.Memtable;
import dev.ebla.storage.sstable.NewFile;
import dev.ebla.storage.sstable.SSTableSeries;
import dev.ebla.storage.sstable.SSTableStore;
import dev.ebla.storage.vector.Batch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A read never depends on when a flush, compaction or split ran, nor on how files are laid out. */
class TabletViewModelTest {
  private static final Configuration CONF = new Configuration();

  private Random random;
  private RandomTable table;
  private TableSchema schema;
  private ModelTable model;
  private SSTableStore store;
  private Memtable memtable = new Memtable();
  private SliceStack stack = SliceStack.EMPTY;
  private long now = 100 * RandomTable.SECOND;
  private int files;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("ebla.seeds", 80));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void readsMatchTheModel(long seed, @TempDir Path folder) throws IOException {
    random = new Random(new Random(seed).nextLong());
    table = new RandomTable(random);
    schema = table.schema;
    model = new ModelTable(schema);
    store =
        new SSTableStore(
            FileSystems.open(folder.toUri(), CONF),
            new org.apache.hadoop.fs.Path(folder.toUri()),
            table.pick(List.of(0, 1 << 20)));
    try {
      for (int step = 0; step < 30; step++) {
        now += random.nextInt(8) * RandomTable.SECOND;
        switch (random.nextInt(8)) {
          case 0, 1 -> flush();
          case 2, 3 -> compact();
          case 4 -> load();
          case 5 -> cutSlices();
          default -> write();
        }
        check();
      }
    } finally {
      store.close();
    }
  }

  private void write() throws IOException {
    boolean withDeletes = random.nextBoolean();
    for (int i = table.pick(List.of(2, 30, 1200)); i > 0; i--) {
      RowMutation mutation = table.mutation(now, withDeletes);
      memtable.apply(RowEdit.of(schema, CollectedVersions.guard(view(), mutation), now), schema);
      model.apply(mutation, now);
    }
  }

  private void flush() throws IOException {
    stack = stack.push(Compactions.flush(store, schema, memtable, this::newFile));
    memtable = new Memtable();
  }

  /** The load's time is no whole second from now, so it ties with no cell that it holds. */
  private void load() throws IOException {
    flush();
    now++;
    Memtable loaded = new Memtable();
    writeUnstamped(loaded);
    for (LocalityGroup group : schema.groups()) {
      try (SSTableSeries output =
          new SSTableSeries(
              store,
              schema,
              group,
              row -> new SSTableSeries.Target(newFile(), null, 9000, false))) {
        Compactions.mergeUncommitted(
            store, List.of(loaded), List.of(), ColumnFilter.ofGroup(schema, group.id()), output);
        stack =
            stack.push(output.finish().stream().map(slice -> slice.withTimestamp(now)).toList());
      }
    }
  }

  /** Within a load, a time range does not reach cells that have no timestamp yet. */
  private void writeUnstamped(Memtable target) {
    for (int i = table.pick(List.of(2, 30, 1200)); i > 0; i--) {
      RowMutation mutation = table.mutation(now - 1, false);
      target.apply(RowEdit.of(schema, mutation, Entry.UNSTAMPED));
      model.apply(mutation, now);
    }
  }

  private void compact() throws IOException {
    int group = table.pick(schema.groups()).id();
    List<Slice> own = stack.ofGroup(group);
    if (own.isEmpty()) {
      return;
    }
    int from = random.nextBoolean() ? 0 : random.nextInt(own.size());
    int to = random.nextBoolean() ? own.size() : random.nextInt(from, own.size()) + 1;
    List<Slice> after = new ArrayList<>(own.subList(0, from));
    Compactions.merge(
            store, schema, own.subList(from, to), to == own.size(), now, newFile(), () -> {})
        .ifPresent(after::add);
    after.addAll(own.subList(to, own.size()));
    stack.slices().stream().filter(slice -> slice.groupId() != group).forEach(after::add);
    stack = new SliceStack(after);
  }

  /** As a split and then a merge of the tablet would. */
  private void cutSlices() {
    Bytes key = table.key();
    stack =
        stack.clip(RowRange.from(key)).push(stack.clip(new RowRange(Bytes.EMPTY, key)).slices());
  }

  private TabletView view() {
    return new TabletView(schema, List.of(memtable), stack, store, now);
  }

  private void check() throws IOException {
    TabletView view = view();
    RowSet rows = table.rows();
    Selection selection = table.selection();
    boolean reversed = random.nextBoolean();
    List<Row> scanned = new ArrayList<>();
    for (RowCursor cursor = view.scan(rows, selection, reversed); cursor.nextRow(); ) {
      scanned.add(reversed ? 0 : scanned.size(), cursor.readRow());
    }
    assertThat(scanned).isEqualTo(model.scan(rows, selection, now));

    Bytes key = table.key();
    RowCursor get = view.scan(key, selection);
    List<Row> got = get.nextRow() ? List.of(get.readRow()) : List.of();
    assertThat(got)
        .isEqualTo(model.scan(RowSet.of(RowRange.row(key)), selection, now))
        .isEqualTo(model.scan(RowSet.of(RowRange.row(key)), selection, get.unchangedUntil()));

    if (schema.typed() != null) {
      List<Field> fields = table.fields();
      List<List<Object>> expected = new ArrayList<>();
      for (Row row : model.scan(rows, Selection.NEWEST, now)) {
        Map<String, Object> values = schema.typed().values(row);
        expected.add(fields.stream().map(field -> values.get(field.name())).toList());
      }
      assertThat(readAll(view.scanFields(rows, fields), fields)).isEqualTo(expected);
    }
  }

  private static List<List<Object>> readAll(BatchCursor cursor, List<Field> fields)
      throws IOException {
    List<List<Object>> rows = new ArrayList<>();
    for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
      assertThat(batch.rows()).isPositive();
      for (int row = 0; row < batch.rows(); row++) {
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
          Batch.Column column = batch.columns().get(i);
          int at = column.offset() + row;
          values.add(
              column.values().isNull(at)
                  ? null
                  : fields.get(i).type().decode(column.values().bytes(at)));
        }
        rows.add(values);
      }
    }
    return rows;
  }

  private NewFile newFile() {
    return new NewFile(files++ + ".sst", List.of());
  }
}
