package dev.ebla.spark;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import dev.ebla.batch.LoadOptions;
import dev.ebla.batch.changes.ChangeReader;
import dev.ebla.batch.changes.ChangeSplit;
import dev.ebla.batch.load.Load;
import dev.ebla.batch.read.Split;
import dev.ebla.batch.read.SplitReader;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowChange;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.spark.cluster.ClusterConnection;
import dev.ebla.spark.cluster.HadoopSettings;
import dev.ebla.spark.cluster.Hold;
import dev.ebla.spark.cluster.Unchecked;
import dev.ebla.spark.write.MutationExchange;
import dev.ebla.storage.merge.Source;
import java.io.IOException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag$;

/**
 * Any table's rows and mutations as RDDs, in the terms of the Java client.
 *
 * <pre>{@code
 * EblaRdds ebla = EblaRdds.of(sparkContext, "ebla://host:port");
 * JavaRDD<Row> pages = ebla.rows("pages", RowSet.ALL, Selection.NEWEST.family("anchor"));
 * ebla.load("ranks", pages.map(Ranks::of), LoadOptions.upsert());
 * }</pre>
 */
public final class EblaRdds {
  /** An element's row key. */
  @FunctionalInterface
  public interface KeyOf<T> extends Function<T, Bytes>, Serializable {}

  private final ClusterConnection cluster;

  private EblaRdds(ClusterConnection cluster) {
    this.cluster = cluster;
  }

  public static EblaRdds of(JavaSparkContext spark, String address) {
    return new EblaRdds(ClusterConnection.to(spark.sc(), address));
  }

  /** In key order, from a snapshot that is taken now and kept for as long as the RDD. */
  public JavaRDD<Row> rows(String table, RowSet rows, Selection selection) {
    return read(cluster.open(table, rows), rows, selection);
  }

  /** As {@link #rows}, from a snapshot that has a name. */
  public JavaRDD<Row> rowsOfSnapshot(String snapshot, RowSet rows, Selection selection) {
    return read(cluster.openNamed(snapshot), rows, selection);
  }

  /** The rows whose selected cells differ between two named snapshots, in key order. */
  public JavaRDD<RowChange> changes(String from, String to, RowSet rows, Selection selection) {
    Hold earlier = cluster.openNamed(from);
    Hold later = cluster.openNamed(to);
    Tasks tasks = new Tasks(cluster.hadoop, selection, List.of(earlier, later));
    return located(
            later.changesSince(earlier, rows, cluster.spark).stream()
                .map(s -> at(s.host(), s.encode())))
        .flatMap(tasks::changes);
  }

  /**
   * Applies all of the mutations or none. Those of one row apply in the RDD's order. Returns false,
   * having changed nothing, if the load's id has been used.
   */
  public boolean load(String table, JavaRDD<RowMutation> mutations, LoadOptions options) {
    try (Load load = Load.begin(cluster.client, table, options)) {
      return !load.plan().alreadyCommitted()
          && load.commit(
              new MutationExchange(cluster.hadoop, false).stageMutations(mutations, load));
    }
  }

  /**
   * Pairs each element with the row that has its key, asking the servers for many at a time. Each
   * row is as it stands when it is asked for: this reads no snapshot.
   */
  public <T> JavaPairRDD<T, org.apache.spark.api.java.Optional<Row>> lookup(
      String table, JavaRDD<T> elements, KeyOf<T> key, Selection selection) {
    Lookups lookups = Lookups.of(cluster, table, selection);
    return elements.mapPartitionsToPair(some ->
        Iterators.transform(
            lookups.join(some, key),
            found ->
                new Tuple2<>(
                    found._1(),
                    org.apache.spark.api.java.Optional.ofNullable(found._2().orElse(null)))));
  }

  private JavaRDD<Row> read(Hold hold, RowSet rows, Selection selection) {
    selection.families().forEach(hold.snapshot().table().schema()::family);
    Tasks tasks = new Tasks(cluster.hadoop, selection, List.of(hold));
    return located(hold.splits(rows, cluster.spark).stream().map(s -> at(s.host(), s.encode())))
        .flatMap(tasks::rows);
  }

  private static Tuple2<byte[], Seq<String>> at(String host, byte[] split) {
    return new Tuple2<>(split, CollectionConverters.asScala(List.of(host)).toSeq());
  }

  private JavaRDD<byte[]> located(Stream<Tuple2<byte[], Seq<String>>> splits) {
    return cluster
        .spark
        .sc()
        .makeRDD(
            CollectionConverters.asScala(splits.toList()).toSeq(),
            ClassTag$.MODULE$.<byte[]>apply(byte[].class))
        .toJavaRDD();
  }

  private static final class Tasks implements Serializable {
    private static final long serialVersionUID = 1;

    private final HadoopSettings hadoop;
    private final Selection selection;

    /** The RDD refers to this, and so keeps its snapshots. */
    @SuppressWarnings("UnusedVariable")
    private final transient List<Hold> holds;

    Tasks(HadoopSettings hadoop, Selection selection, List<Hold> holds) {
      this.hadoop = hadoop;
      this.selection = selection;
      this.holds = holds;
    }

    Iterator<Row> rows(byte[] split) throws IOException {
      SplitReader<Row> reader = SplitReader.ofRows(Split.decode(split), hadoop.get(), selection);
      return drain(reader::next, reader::close);
    }

    Iterator<RowChange> changes(byte[] split) throws IOException {
      ChangeReader reader = new ChangeReader(ChangeSplit.decode(split), hadoop.get(), selection);
      return drain(reader::next, reader::close);
    }

    private static <T> Iterator<T> drain(Source<T> source, Runnable close) {
      TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> close.run());
      return new AbstractIterator<>() {
        @Override
        protected @Nullable T computeNext() {
          return Unchecked.call(() -> Optional.ofNullable(source.next()))
              .orElseGet(this::endOfData);
        }
      };
    }
  }
}
