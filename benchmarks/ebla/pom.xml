<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ebla</groupId>
    <artifactId>ebla-benchmarks</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>ebla-benchmarks-ebla</artifactId>
  <description>Ebla under the workloads.</description>

  <dependencies>
    <!-- Spark comes first, so that its versions of shared libraries win. -->
    <dependency><groupId>org.apache.spark</groupId><artifactId>spark-sql_2.13</artifactId></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-benchmarks-harness</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-spark-connector</artifactId></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-bulkload</artifactId></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-server</artifactId></dependency>
  </dependencies>
</project>
