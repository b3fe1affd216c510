<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ebla</groupId>
    <artifactId>ebla</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>ebla-bulkload</artifactId>
  <description>Users' files into tables, in one process or as a Spark or MapReduce job, and out again.</description>

  <dependencies>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-batch</artifactId></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-mapreduce-connector</artifactId></dependency>
    <dependency><groupId>de.siegmar</groupId><artifactId>fastcsv</artifactId><version>4.4.1</version></dependency>
    <dependency><groupId>commons-io</groupId><artifactId>commons-io</artifactId></dependency>
    <dependency><groupId>org.apache.commons</groupId><artifactId>commons-lang3</artifactId></dependency>
    <!-- These are the versions that Spark brings. -->
    <dependency><groupId>org.apache.commons</groupId><artifactId>commons-compress</artifactId></dependency>
    <dependency><groupId>io.airlift</groupId><artifactId>aircompressor</artifactId><version>2.0.3</version></dependency>
    <dependency><groupId>org.xerial.snappy</groupId><artifactId>snappy-java</artifactId></dependency>
    <dependency><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-databind</artifactId></dependency>
    <dependency><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-core</artifactId></dependency>
    <dependency><groupId>org.apache.avro</groupId><artifactId>avro</artifactId></dependency>
    <dependency><groupId>org.apache.parquet</groupId><artifactId>parquet-hadoop</artifactId></dependency>
    <dependency><groupId>org.apache.spark</groupId><artifactId>spark-sql_2.13</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-server</artifactId><scope>test</scope></dependency>
  </dependencies>
</project>
