package dev.ebla.benchmarks.accumulo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ebla.benchmarks.batch.BatchStore;
import dev.ebla.benchmarks.batch.SessionCells;
import dev.ebla.benchmarks.batch.Tablets;
import dev.ebla.benchmarks.trial.Trial;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import org.apache.accumulo.core.client.IteratorSetting;
import org.apache.accumulo.core.client.admin.NewTableConfiguration;
import org.apache.accumulo.core.client.admin.TableOperations;
import org.apache.accumulo.core.data.Key;
import org.apache.accumulo.core.data.Value;
import org.apache.accumulo.core.security.Authorizations;
import org.apache.accumulo.hadoop.mapreduce.AccumuloFileOutputFormat;
import org.apache.accumulo.hadoop.mapreduce.AccumuloInputFormat;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import scala.Tuple2;

/** The sessions table in Accumulo: loaded as RFiles, read through the server or offline. */
final class AccumuloBatch implements BatchStore {
  /** Accumulo's zstd goes through Hadoop's native library, which Maven does not supply. */
  private static final String CODEC = "snappy";

  private static final byte[] FAMILY = SessionCells.FAMILY.getBytes(UTF_8);
  private static final byte[] NO_VISIBILITY = {};

  private final String root;
  private final JavaSparkContext context;
  private final TableOperations tables;
  private final Properties properties;

  AccumuloBatch(Trial trial, SparkSession spark, TableOperations tables, Properties properties) {
    this.root = trial.root();
    this.context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    this.tables = tables;
    this.properties = properties;
  }

  static NewTableConfiguration newTable(List<byte[]> splits, Map<String, String> settings) {
    return new NewTableConfiguration()
        .withSplits(new TreeSet<>(splits.stream().map(Text::new).toList()))
        .setProperties(settings);
  }

  @Override
  public void create(String table) throws Exception {
    Map<String, String> settings =
        Map.of("table.file.compress.type", CODEC, "table.scan.max.memory", "4M");
    tables.create(table, newTable(SessionCells.splitKeys(), settings));
  }

  @Override
  public void load(Dataset<Row> rows, String table) throws Exception {
    Job job = Job.getInstance(context.hadoopConfiguration());
    String staging = root + "/staging/" + table;
    AccumuloFileOutputFormat.configure()
        .outputPath(new Path(staging))
        .compression(CODEC)
        .replication(1)
        .store(job);
    SessionCells.sorted(rows)
        .flatMapToPair(row -> cells(row).iterator())
        .saveAsNewAPIHadoopFile(
            staging,
            Key.class,
            Value.class,
            AccumuloFileOutputFormat.class,
            job.getConfiguration());
    tables.importDirectory(staging).to(table).load();
  }

  @Override
  public long storedBytes(String table) throws IOException {
    return Tablets.bytesUnder(root + "/tables/" + tables.tableIdMap().get(table));
  }

  @Override
  public List<Reader> readers(String table) throws Exception {
    String clone = table + "_clone";
    tables.clone(table, clone, true, Map.of(), Set.of());
    tables.offline(clone, true);
    return List.of(
        new Reader("through the server", query -> read(table, false, SessionCells.readBy(query))),
        new Reader("offline files", query -> read(clone, true, SessionCells.readBy(query))));
  }

  private Dataset<Row> read(String table, boolean offline, SessionCells wanted) throws Exception {
    Job job = Job.getInstance(context.hadoopConfiguration());
    // The plain online reader fetches only 1,000 cells a call. A batch scan stays in order here
    // because each of its tasks has one range.
    var options =
        AccumuloInputFormat.configure()
            .clientProperties(properties)
            .table(table)
            .auths(Authorizations.EMPTY)
            .offlineScan(offline)
            .batchScan(!offline);
    if (wanted.columns().length < SessionCells.COLUMNS) {
      options.fetchColumns(
          Arrays.stream(wanted.columns())
              .mapToObj(column -> new Text(SessionCells.qualifier(column)))
              .map(qualifier -> new IteratorSetting.Column(new Text(FAMILY), qualifier))
              .toList());
    }
    options.store(job);
    return wanted.frame(
        context
            .newAPIHadoopRDD(
                job.getConfiguration(), AccumuloInputFormat.class, Key.class, Value.class)
            .mapPartitions(cells -> new Rows(cells, wanted)));
  }

  private static List<Tuple2<Key, Value>> cells(InternalRow row) {
    byte[] rowKey = SessionCells.key(row);
    List<Tuple2<Key, Value>> cells = new ArrayList<>(SessionCells.COLUMNS);
    for (int column = 0; column < SessionCells.COLUMNS; column++) {
      byte[] qualifier = SessionCells.qualifier(column);
      Key key =
          new Key(rowKey, FAMILY, qualifier, NO_VISIBILITY, SessionCells.TIMESTAMP, false, false);
      cells.add(new Tuple2<>(key, new Value(SessionCells.value(row, column), false)));
    }
    return cells;
  }

  /** Every row has every column, so cells are grouped by counting. */
  private record Rows(Iterator<Tuple2<Key, Value>> cells, SessionCells wanted)
      implements Iterator<InternalRow> {
    @Override
    public boolean hasNext() {
      return cells.hasNext();
    }

    @Override
    public InternalRow next() {
      Object[] values = wanted.newValues();
      for (int i = 0; i < wanted.columns().length; i++) {
        Tuple2<Key, Value> cell = cells.next();
        byte[] value = cell._2().get();
        values[i] = wanted.decode(i, value, 0, value.length);
        if (i == 0 && wanted.keyed()) {
          wanted.decodeKey(cell._1().getRowData().toArray(), values);
        }
      }
      return new GenericInternalRow(values);
    }
  }
}
