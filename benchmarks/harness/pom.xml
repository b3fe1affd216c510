<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ebla</groupId>
    <artifactId>ebla-benchmarks</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>ebla-benchmarks-harness</artifactId>
  <description>The command, HDFS, the workloads, Parquet and the report.</description>

  <dependencies>
    <dependency><groupId>org.apache.spark</groupId><artifactId>spark-sql_2.13</artifactId></dependency>
    <dependency><groupId>org.apache.hadoop</groupId><artifactId>hadoop-client-minicluster</artifactId><optional>true</optional></dependency>
    <dependency><groupId>info.picocli</groupId><artifactId>picocli</artifactId><optional>true</optional></dependency>
  </dependencies>
</project>
