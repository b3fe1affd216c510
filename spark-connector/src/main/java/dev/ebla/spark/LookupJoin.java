package dev.ebla.spark;

import com.google.common.collect.Iterators;
import dev.ebla.batch.query.RowBatcher;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.spark.cluster.ClusterConnection;
import dev.ebla.spark.types.EblaColumnVector;
import dev.ebla.spark.types.SparkTypes;
import dev.ebla.spark.types.ValueEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function1;
import scala.Tuple2;

/**
 * Joins a DataFrame or a stream to a typed table by its whole key, with batched gets in place of a
 * scan and a shuffle. Each row is as it stands when it is asked for: this reads no snapshot.
 *
 * <pre>{@code
 * Dataset<Row> named = LookupJoin.of(spark, address, "users").select("name").left(clicks, col("user_id"));
 * }</pre>
 */
public final class LookupJoin {
  private static final String KEY = "_ebla_key";

  private final ClusterConnection cluster;
  private final TableDescriptor table;
  private final List<Field> fields;

  private LookupJoin(ClusterConnection cluster, TableDescriptor table, List<Field> fields) {
    this.cluster = cluster;
    this.table = table;
    this.fields = fields;
  }

  /** A join that adds every column that is not in the key. */
  public static LookupJoin of(SparkSession spark, String address, String table) {
    ClusterConnection cluster = ClusterConnection.to(spark.sparkContext(), address);
    TableDescriptor found = cluster.client.admin().describeTable(table);
    List<Field> all = found.schema().requireTyped().fields();
    return new LookupJoin(
        cluster, found, all.stream().filter(Field.Stored.class::isInstance).toList());
  }

  /** The same join, adding only these columns. */
  public LookupJoin select(String... columns) {
    return new LookupJoin(
        cluster, table, Arrays.stream(columns).map(table.schema().requireTyped()::field).toList());
  }

  /**
   * Leaves out the rows that have no match. {@code key} has a value for each of the key's parts.
   */
  public Dataset<Row> inner(Dataset<Row> rows, Column... key) {
    return join(rows, key, false);
  }

  /** Adds nulls to the rows that have no match. */
  public Dataset<Row> left(Dataset<Row> rows, Column... key) {
    return join(rows, key, true);
  }

  private Dataset<Row> join(Dataset<Row> rows, Column[] key, boolean keepsUnmatched) {
    StructType wanted = SparkTypes.structOf(table.schema().requireTyped().key());
    StructType given = rows.select(key).schema();
    boolean fits = given.size() == wanted.size();
    for (int i = 0; fits && i < key.length; i++) {
      fits = Cast.canUpCast(given.apply(i).dataType(), wanted.apply(i).dataType());
    }
    if (!fits) {
      throw new IllegalArgumentException(
          "the key of '%s' is (%s), not (%s); cast it"
              .formatted(table.name(), wanted.toDDL(), given.toDDL()));
    }
    StructType joined = rows.schema();
    for (Field field : fields) {
      joined = joined.add(field.name(), SparkTypes.toSpark(field.type()));
    }
    Lookups lookups = Lookups.of(cluster, table, TypedSchema.selectionOf(fields));
    return rows.withColumn(KEY, functions.struct(key).cast(wanted.asNullable()))
        .mapPartitions(new Task(lookups, fields, keepsUnmatched), Encoders.row(joined));
  }

  /** Its input has the key as a last column. */
  private record Task(Lookups lookups, List<Field> fields, boolean keepsUnmatched)
      implements MapPartitionsFunction<Row, Row> {
    @Override
    public Iterator<Row> call(Iterator<Row> rows) {
      TypedSchema schema = lookups.table().schema().requireTyped();
      Function1<Object, Object> toSpark =
          CatalystTypeConverters.createToCatalystConverter(SparkTypes.structOf(schema.key()));
      List<ValueEncoder> encoders =
          schema.key().stream().map(part -> new ValueEncoder(part.type())).toList();
      Iterator<Tuple2<Row, Optional<dev.ebla.model.Row>>> pairs =
          lookups.join(
              rows,
              row -> keyOf(schema, encoders, (InternalRow) toSpark.apply(row.get(row.size() - 1))));
      return Iterators.concat(
          Iterators.transform(
              Iterators.partition(
                  Iterators.filter(pairs, pair -> keepsUnmatched || pair._2().isPresent()),
                  Lookups.KEYS_AT_ONCE),
              batch -> widen(schema, batch)));
    }

    private static Bytes keyOf(TypedSchema schema, List<ValueEncoder> encoders, InternalRow key) {
      return key.anyNull()
          ? Bytes.EMPTY
          : schema
              .keyLayout()
              .join(
                  IntStream.range(0, encoders.size())
                      .mapToObj(i -> encoders.get(i).cell(key, i))
                      .toList());
    }

    private Iterator<Row> widen(
        TypedSchema schema, List<Tuple2<Row, Optional<dev.ebla.model.Row>>> pairs) {
      RowBatcher batcher = new RowBatcher(fields);
      for (Tuple2<Row, Optional<dev.ebla.model.Row>> pair : pairs) {
        batcher.addAll(
            pair._2()
                .map(row -> schema.encodedValues(row, fields))
                .orElse(Collections.nCopies(fields.size(), null)));
      }
      StructType struct = SparkTypes.structOf(fields).asNullable();
      ColumnarBatch found =
          EblaColumnVector.wrap(
              Objects.requireNonNull(batcher.take()),
              fields.stream().map(Field::type).toList(),
              struct);
      Function1<Object, Object> toJava = CatalystTypeConverters.createToScalaConverter(struct);
      List<Row> joined = new ArrayList<>();
      for (int i = 0; i < pairs.size(); i++) {
        Row left = pairs.get(i)._1();
        Row right = (Row) toJava.apply(found.getRow(i));
        int kept = left.size() - 1;
        Object[] values = new Object[kept + right.size()];
        Arrays.setAll(values, at -> at < kept ? left.get(at) : right.get(at - kept));
        joined.add(RowFactory.create(values));
      }
      return joined.iterator();
    }
  }
}
