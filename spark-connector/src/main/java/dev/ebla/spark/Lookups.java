package dev.ebla.spark;

import com.google.common.collect.Iterators;
import dev.ebla.client.EblaClient;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.Limits;
import dev.ebla.model.Row;
import dev.ebla.model.Selection;
import dev.ebla.model.codec.SchemaCodec;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.spark.cluster.ClusterConnection;
import java.io.Serializable;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import scala.Tuple2;

/** A task's gets from the tablet servers, a batch at a time. */
record Lookups(String address, byte[] encodedTable, Selection selection) implements Serializable {
  static final int KEYS_AT_ONCE = 1000;

  static Lookups of(ClusterConnection cluster, String name, Selection selection) {
    return of(cluster, cluster.client.admin().describeTable(name), selection);
  }

  static Lookups of(ClusterConnection cluster, TableDescriptor table, Selection selection) {
    selection.families().forEach(table.schema()::family);
    return new Lookups(cluster.client.address(), SchemaCodec.encode(table), selection);
  }

  TableDescriptor table() {
    return SchemaCodec.decode(encodedTable);
  }

  /** The elements in order, each with its row. A key that no row could have finds none. */
  <T> Iterator<Tuple2<T, Optional<Row>>> join(Iterator<T> elements, Function<T, Bytes> key) {
    if (!elements.hasNext()) {
      return Collections.emptyIterator();
    }
    EblaClient client = EblaClient.connect(address);
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> client.close());
    Table table = client.table(table().name());
    if (table.descriptor().id() != table().id()) {
      throw new IllegalStateException(
          "table '" + table().name() + "' was dropped and created again");
    }
    return Iterators.concat(
        Iterators.transform(
            Iterators.partition(elements, KEYS_AT_ONCE), batch -> joinBatch(table, batch, key)));
  }

  private <T> Iterator<Tuple2<T, Optional<Row>>> joinBatch(
      Table table, List<T> batch, Function<T, Bytes> key) {
    List<Bytes> keys = batch.stream().map(key).toList();
    List<Bytes> asked =
        keys.stream()
            .filter(row -> !row.isEmpty() && row.size() <= Limits.ROW_KEY_BYTES)
            .distinct()
            .toList();
    Map<Bytes, Row> found = new HashMap<>();
    table.getAll(asked, selection).forEach(row -> row.ifPresent(one -> found.put(one.key(), one)));
    return IntStream.range(0, batch.size())
        .mapToObj(i -> new Tuple2<>(batch.get(i), Optional.ofNullable(found.get(keys.get(i)))))
        .iterator();
  }
}
