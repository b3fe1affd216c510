package dev.ebla.benchmarks.ebla;

import dev.ebla.benchmarks.serving.ServingStore;
import dev.ebla.client.EblaClient;
import dev.ebla.client.RowScanner;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableSchema;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/** The paper's benchmarks on Ebla. */
record EblaServing(EblaClient ebla) implements ServingStore {
  private static final String FAMILY = "d";
  private static final Bytes QUALIFIER = Bytes.utf8("d");

  @Override
  public void create(String table, List<byte[]> splits) {
    TableSchema schema =
        TableSchema.builder()
            .family(FAMILY, new GcRule.MaxVersions(1))
            .group(LocalityGroup.DEFAULT, StorageOptions.ROWS.withCodec(StorageOptions.Codec.NONE))
            .build();
    ebla.admin().createTable(table, schema, splits.stream().map(Bytes::wrap).toList());
  }

  @Override
  public void flush(String table) {
    ebla.admin().flush(table);
  }

  @Override
  public Client client(String table) {
    return new TableClient(ebla.table(table));
  }

  private record TableClient(Table table) implements Client {
    @Override
    public void put(Entry entry) {
      table.mutate(mutation(entry));
    }

    @Override
    public void putAll(List<Entry> entries) {
      table.mutateAll(entries.stream().map(TableClient::mutation).toList());
    }

    @Override
    public ByteBuffer get(byte[] key) {
      return value(table.get(Bytes.wrap(key), Selection.NEWEST).orElseThrow());
    }

    @Override
    public void scan(byte[] from, byte[] to, Consumer<ByteBuffer> values) {
      RowSet rows = RowSet.of(new RowRange(Bytes.wrap(from), Bytes.wrap(to)));
      try (RowScanner scanner = table.scan(rows, Selection.NEWEST)) {
        scanner.forEach(row -> values.accept(value(row)));
      }
    }

    @Override
    public void close() {
      // A table holds nothing of its own.
    }

    private static RowMutation mutation(Entry entry) {
      return RowMutation.builder(Bytes.wrap(entry.key()))
          .set(FAMILY, QUALIFIER, Bytes.wrap(entry.value()))
          .build();
    }

    private static ByteBuffer value(Row row) {
      return ByteBuffer.wrap(row.cells().get(0).value().sharedArray());
    }
  }
}
