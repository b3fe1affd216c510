<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ebla</groupId>
    <artifactId>ebla-benchmarks</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>ebla-benchmarks-hbase-client</artifactId>
  <description>HBase under the workloads.</description>

  <dependencies>
    <!-- Spark comes first, so that its versions of shared libraries win. -->
    <dependency><groupId>org.apache.spark</groupId><artifactId>spark-sql_2.13</artifactId></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-benchmarks-harness</artifactId><version>${project.version}</version></dependency>
    <dependency>
      <groupId>org.apache.hbase</groupId><artifactId>hbase-server</artifactId><version>${hbase.version}</version>
      <exclusions>
        <exclusion><groupId>org.apache.hadoop</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.apache.zookeeper</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>com.fasterxml.jackson.core</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.hbase</groupId><artifactId>hbase-mapreduce</artifactId><version>${hbase.mapreduce.version}</version>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.hbase</groupId><artifactId>hbase-compression-zstd</artifactId><version>${hbase.version}</version>
      <exclusions>
        <exclusion><groupId>org.apache.hadoop</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>com.github.luben</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
