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

spark.sql("CREATE TABLE ebla.notes (k INT, note VARCHAR(9), n INT) TBLPROPERTIES ('key' = 'k')")
spark.sql("INSERT INTO ebla.notes VALUES (1, 'kept', 0), (2, 'b', 0), (3, 'c', 0), (4, 'd', 0)")
spark.sql("INSERT INTO ebla.notes (k, n) VALUES (1, 5)")
expect(spark.sql("SELECT * FROM ebla.notes WHERE k = 1"), [(1, "kept", 5)])
spark.sql("DELETE FROM ebla.notes WHERE k > 3")
spark.sql("DELETE FROM ebla.notes WHERE note = 'c'")
spark.sql("UPDATE ebla.notes SET n = n + 1")
spark.sql("MERGE INTO ebla.notes USING (SELECT 2 id) ON k = id WHEN MATCHED THEN UPDATE SET n = 7")
expect(spark.table("ebla.notes"), [(1, "kept", 6), (2, "b", 7)])
print("checked")
