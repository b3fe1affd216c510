package dev.ebla.benchmarks.accumulo;

import dev.ebla.benchmarks.serving.ServingStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.accumulo.core.client.AccumuloClient;
import org.apache.accumulo.core.client.BatchWriter;
import org.apache.accumulo.core.client.MutationsRejectedException;
import org.apache.accumulo.core.client.Scanner;
import org.apache.accumulo.core.data.Mutation;
import org.apache.accumulo.core.data.Range;
import org.apache.accumulo.core.security.Authorizations;
import org.apache.hadoop.io.Text;

/** The paper's benchmarks on Accumulo, where a put is a flushed batch and a get is a scan. */
record AccumuloServing(AccumuloClient accumulo) implements ServingStore {
  private static final byte[] COLUMN = {'d'};
  private static final Map<String, String> SETTINGS =
      Map.of(
          "table.durability", "sync",
          "table.cache.block.enable", "true",
          "table.file.compress.type", "none",
          "table.file.compress.blocksize", "64K",
          "table.scan.max.memory", "4M");

  @Override
  public void create(String table, List<byte[]> splits) throws Exception {
    accumulo.tableOperations().create(table, AccumuloBatch.newTable(splits, SETTINGS));
    accumulo.instanceOperations().waitForBalance();
  }

  @Override
  public void flush(String table) throws Exception {
    accumulo.tableOperations().flush(table, null, null, true);
  }

  @Override
  public Client client(String table) throws Exception {
    return new TableClient(
        accumulo.createBatchWriter(table), accumulo.createScanner(table, Authorizations.EMPTY));
  }

  private record TableClient(BatchWriter writer, Scanner scanner) implements Client {
    @Override
    public void put(Entry entry) throws IOException {
      putAll(List.of(entry));
    }

    @Override
    public void putAll(List<Entry> entries) throws IOException {
      try {
        for (Entry entry : entries) {
          writer.addMutation(
              new Mutation(entry.key()).at().family(COLUMN).qualifier(COLUMN).put(entry.value()));
        }
        writer.flush();
      } catch (MutationsRejectedException e) {
        throw new IOException(e);
      }
    }

    @Override
    public ByteBuffer get(byte[] key) {
      List<ByteBuffer> values = new ArrayList<>(1);
      read(new Range(new Text(key)), values::add);
      return values.get(0);
    }

    @Override
    public void scan(byte[] from, byte[] to, Consumer<ByteBuffer> values) {
      read(new Range(new Text(from), true, new Text(to), false), values);
    }

    @Override
    public void close() throws IOException {
      scanner.close();
      try {
        writer.close();
      } catch (MutationsRejectedException e) {
        throw new IOException(e);
      }
    }

    private void read(Range range, Consumer<ByteBuffer> values) {
      scanner.setRange(range);
      scanner.forEach((key, value) -> values.accept(ByteBuffer.wrap(value.get())));
    }
  }
}
