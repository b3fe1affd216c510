"""Writes and reads an Ebla table from PySpark, and prints "checked" if every answer is right."""

from datetime import date
from decimal import Decimal

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
cluster = spark.conf.get("spark.sql.catalog.ebla.cluster")
COLUMNS = "site STRING, day DATE, hits BIGINT, paid DECIMAL(9,2), tags ARRAY<STRING>"
DAY = date(2027, 1, 4)


def expect(frame, rows):
    found = sorted(tuple(row) for row in frame.collect())
    assert found == rows, found


spark.sql(f"CREATE TABLE ebla.visits ({COLUMNS}) TBLPROPERTIES ('key' = 'site,day')")
rows = [("a", DAY, 1, Decimal("1.50"), ["x", None]), ("b", DAY, None, None, None)]
spark.createDataFrame(rows, COLUMNS).writeTo("ebla.visits").append()
expect(spark.table("ebla.visits"), rows)

more = spark.createDataFrame([("żółw", DAY, 7, None, [])], COLUMNS)
more.write.format("ebla").option("cluster", cluster).mode("append").save("visits")
visits = spark.read.format("ebla").option("cluster", cluster).load("visits")
expect(visits.where("site > 'a' AND hits > 5").select("site"), [("żółw",)])
expect(spark.sql("SELECT day, count(*), sum(hits) FROM ebla.visits GROUP BY day"), [(DAY, 3, 8)])
print("checked")
