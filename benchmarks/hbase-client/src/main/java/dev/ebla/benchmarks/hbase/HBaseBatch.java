package dev.ebla.benchmarks.hbase;

import dev.ebla.benchmarks.batch.BatchStore;
import dev.ebla.benchmarks.batch.SessionCells;
import dev.ebla.benchmarks.batch.Tablets;
import dev.ebla.benchmarks.trial.Trial;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.ImmutableBytesWritable;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.mapreduce.HFileOutputFormat2;
import org.apache.hadoop.hbase.mapreduce.TableInputFormat;
import org.apache.hadoop.hbase.mapreduce.TableMapReduceUtil;
import org.apache.hadoop.hbase.mapreduce.TableSnapshotInputFormat;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.Job;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import scala.Tuple2;

/** The sessions table in HBase: loaded as HFiles, read through the server or from a snapshot. */
final class HBaseBatch implements BatchStore {
  private static final byte[] FAMILY = Bytes.toBytes(SessionCells.FAMILY);
  private static final String ENCODING = System.getProperty("hbase.encoding", "FAST_DIFF");

  private final String root;
  private final JavaSparkContext context;
  private final Configuration settings;
  private final Admin admin;

  HBaseBatch(Trial trial, SparkSession spark, Connection connection) throws IOException {
    this.root = trial.root();
    this.context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    this.settings = connection.getConfiguration();
    this.admin = connection.getAdmin();
  }

  @Override
  public void create(String table) throws IOException {
    admin.createTable(
        TableDescriptorBuilder.newBuilder(TableName.valueOf(table))
            .setSplitEnabled(false)
            .setColumnFamily(
                ColumnFamilyDescriptorBuilder.newBuilder(FAMILY)
                    .setDataBlockEncoding(DataBlockEncoding.valueOf(ENCODING))
                    .setCompressionType(Compression.Algorithm.ZSTD)
                    .build())
            .build(),
        SessionCells.splitKeys().toArray(byte[][]::new));
  }

  @Override
  public void load(Dataset<Row> rows, String table) throws IOException {
    // What configureIncrementalLoad would set; it fails if hbase-mapreduce is the older jar.
    Configuration conf = new Configuration(settings);
    // "table;family=", URL-encoded. Any other key is ignored without a word.
    String family = table + "%3B" + SessionCells.FAMILY + "=";
    conf.set("hbase.mapreduce.hfileoutputformat.table.name", table);
    conf.set("hbase.hfileoutputformat.families.compression", family + "zstd");
    conf.set("hbase.hfileoutputformat.families.bloomtype", family + "ROW");
    conf.set("hbase.mapreduce.hfileoutputformat.families.datablock.encoding", family + ENCODING);
    conf.setBoolean(HFileOutputFormat2.LOCALITY_SENSITIVE_CONF_KEY, false);
    String staging = root + "-staging/" + table;
    SessionCells.sorted(rows)
        .flatMapToPair(row -> cells(row).iterator())
        .saveAsNewAPIHadoopFile(
            staging, ImmutableBytesWritable.class, KeyValue.class, HFileOutputFormat2.class, conf);
    BulkLoadHFiles.create(settings).bulkLoad(TableName.valueOf(table), new Path(staging));
  }

  @Override
  public long storedBytes(String table) throws IOException {
    return Tablets.bytesUnder(root + "/data/default/" + table);
  }

  @Override
  public List<Reader> readers(String table) throws IOException {
    admin.snapshot(table, TableName.valueOf(table));
    return List.of(
        new Reader("through the server", query -> online(table, SessionCells.readBy(query))),
        new Reader("snapshot files", query -> snapshot(table, SessionCells.readBy(query))));
  }

  private Dataset<Row> online(String table, SessionCells wanted) throws IOException {
    Job job = scanJob(wanted);
    job.getConfiguration().set(TableInputFormat.INPUT_TABLE, table);
    return read(job, TableInputFormat.class, wanted);
  }

  private Dataset<Row> snapshot(String table, SessionCells wanted) throws IOException {
    Job job = scanJob(wanted);
    // Without a region server there is no chunk pool, and closing the region would fail.
    job.getConfiguration().setBoolean("hbase.hregion.memstore.mslab.enabled", false);
    TableSnapshotInputFormat.setInput(job, table, new Path(root + "-restore"));
    return read(job, LeanSnapshotFormat.class, wanted);
  }

  private Job scanJob(SessionCells wanted) throws IOException {
    Scan scan =
        new Scan()
            .setCacheBlocks(false)
            .setCaching(5_000)
            .setMaxResultSize(8 << 20)
            .setReadType(Scan.ReadType.STREAM)
            .addFamily(FAMILY);
    if (wanted.columns().length < SessionCells.COLUMNS) {
      for (int column : wanted.columns()) {
        scan.addColumn(FAMILY, SessionCells.qualifier(column));
      }
    }
    Job job = Job.getInstance(settings);
    job.getConfiguration().set(TableInputFormat.SCAN, TableMapReduceUtil.convertScanToString(scan));
    return job;
  }

  private <F extends InputFormat<ImmutableBytesWritable, Result>> Dataset<Row> read(
      Job job, Class<F> format, SessionCells wanted) {
    return wanted.frame(
        context
            .newAPIHadoopRDD(
                job.getConfiguration(), format, ImmutableBytesWritable.class, Result.class)
            .map(pair -> row(pair._2(), wanted)));
  }

  private static List<Tuple2<ImmutableBytesWritable, KeyValue>> cells(InternalRow row) {
    byte[] key = SessionCells.key(row);
    ImmutableBytesWritable writable = new ImmutableBytesWritable(key);
    List<Tuple2<ImmutableBytesWritable, KeyValue>> cells = new ArrayList<>(SessionCells.COLUMNS);
    for (int column = 0; column < SessionCells.COLUMNS; column++) {
      byte[] qualifier = SessionCells.qualifier(column);
      byte[] value = SessionCells.value(row, column);
      KeyValue cell = new KeyValue(key, FAMILY, qualifier, SessionCells.TIMESTAMP, value);
      cells.add(new Tuple2<>(writable, cell));
    }
    return cells;
  }

  private static InternalRow row(Result result, SessionCells wanted) {
    Cell[] cells = result.rawCells();
    Object[] values = wanted.newValues();
    for (int i = 0; i < cells.length; i++) {
      Cell cell = cells[i];
      values[i] =
          wanted.decode(i, cell.getValueArray(), cell.getValueOffset(), cell.getValueLength());
    }
    if (wanted.keyed()) {
      wanted.decodeKey(result.getRow(), values);
    }
    return new GenericInternalRow(values);
  }
}
