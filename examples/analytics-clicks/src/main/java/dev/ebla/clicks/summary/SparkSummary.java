package dev.ebla.clicks.summary;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.date_from_unix_date;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.unix_seconds;

import dev.ebla.clicks.ClicksException;
import dev.ebla.clicks.session.RawClicks;
import dev.ebla.clicks.session.SessionKey;
import dev.ebla.client.EblaClient;
import dev.ebla.model.Bytes;
import java.util.Iterator;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.types.StructType;
import scala.Tuple2;

/** Rebuilds click_summary as a Spark job. Times cross as numbers, so no time zone applies. */
public final class SparkSummary {
  private static final String COLUMNS =
      "site STRING, day INT, sessions BIGINT, visitors BIGINT, hits BIGINT, bytes BIGINT";

  private SparkSummary() {}

  /** The session's catalog {@code ebla} must be the client's cluster. */
  public static void run(EblaClient client, SparkSession spark) {
    ClickSummary.prepare(client);
    JavaRDD<Row> days =
        spark
            .table("ebla." + RawClicks.TABLE)
            .select(
                col(RawClicks.SITE),
                unix_seconds(col(RawClicks.START)),
                col(RawClicks.VISITOR),
                col(RawClicks.CLICKS))
            .javaRDD()
            .mapPartitionsToPair(SparkSummary::tally)
            .groupByKey()
            .map(day -> row(Tally.summarize(day._1(), day._2())));
    try {
      spark
          .createDataFrame(days, StructType.fromDDL(COLUMNS))
          .withColumn("day", date_from_unix_date(col("day")))
          .writeTo("ebla." + ClickSummary.TABLE)
          .overwrite(lit(true));
    } catch (NoSuchTableException e) {
      throw new ClicksException(ClickSummary.TABLE + " was dropped meanwhile; run this again", e);
    }
  }

  private static Iterator<Tuple2<SiteDay, byte[]>> tally(Iterator<Row> sessions) {
    Tallies tallies = new Tallies();
    sessions.forEachRemaining(
        row -> {
          SessionKey key = new SessionKey(row.getString(0), row.getLong(1), row.getLong(2));
          if (row.isNullAt(3)) {
            throw RawClicks.missing(key, RawClicks.CLICKS);
          }
          tallies.add(key, Bytes.wrap((byte[]) row.get(3)));
        });
    return tallies.days().entrySet().stream()
        .map(day -> new Tuple2<>(day.getKey(), day.getValue().toBytes()))
        .iterator();
  }

  private static Row row(DaySummary day) {
    int epochDay = Math.toIntExact(day.day().toEpochDay());
    return RowFactory.create(
        day.site(), epochDay, day.sessions(), day.visitors(), day.hits(), day.bytes());
  }
}
