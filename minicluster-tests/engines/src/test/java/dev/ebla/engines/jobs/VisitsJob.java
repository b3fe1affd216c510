package dev.ebla.engines.jobs;

import java.io.File;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** Writes a table while an executor dies, and prints what queries find in it. */
public final class VisitsJob {
  private VisitsJob() {}

  public static void main(String[] arguments) throws Exception {
    File died = new File(arguments[0]);
    long driver = ProcessHandle.current().pid();
    UDF1<Long, String> site =
        id -> {
          if (ProcessHandle.current().pid() == driver) {
            throw new IllegalStateException("a task runs in the driver");
          }
          if (id == 15_000 && died.createNewFile()) {
            Runtime.getRuntime().halt(1);
          }
          return OwnLibraries.pass("site" + id % 4);
        };
    try (SparkSession spark = SparkSession.builder().getOrCreate()) {
      spark.udf().register("site", site, DataTypes.StringType);
      spark.sql(
          "CREATE TABLE ebla.visits (site STRING, id BIGINT, hits BIGINT) TBLPROPERTIES ('key' = 'site,id')");
      spark.sql("INSERT INTO ebla.visits SELECT site(id), id, id % 10 FROM range(0, 20000, 1, 4)");
      for (String query :
          List.of(
              "SELECT count(*), sum(hits) FROM ebla.visits",
              "SELECT id FROM ebla.visits WHERE site = 'site1' AND id < 30 AND hits > 5 ORDER BY id")) {
        System.out.println(spark.sql(query).collectAsList());
      }
    }
  }
}
