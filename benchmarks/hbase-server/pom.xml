<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ebla</groupId>
    <artifactId>ebla-benchmarks</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>ebla-benchmarks-hbase-server</artifactId>
  <description>HBase in one JVM.</description>

  <!-- Versions that HBase runs with, in place of those that Ebla pins. -->
  <properties>
    <protobuf.version>2.5.0</protobuf.version>
    <zookeeper.version>3.9.6</zookeeper.version>
  </properties>

  <dependencies>
    <dependency><groupId>org.apache.hbase</groupId><artifactId>hbase-server</artifactId><version>${hbase.version}</version></dependency>
    <dependency><groupId>org.apache.hbase</groupId><artifactId>hbase-compression-zstd</artifactId><version>${hbase.version}</version></dependency>
    <dependency><groupId>org.apache.logging.log4j</groupId><artifactId>log4j-slf4j2-impl</artifactId></dependency>
  </dependencies>
</project>
