<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ebla</groupId>
    <artifactId>ebla-benchmarks</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>ebla-benchmarks-accumulo-server</artifactId>
  <description>Accumulo's servers.</description>

  <!-- Accumulo's own version, in place of the one that Ebla pins. -->
  <properties>
    <zookeeper.version>3.9.3</zookeeper.version>
  </properties>

  <dependencies>
    <dependency><groupId>org.apache.accumulo</groupId><artifactId>accumulo-minicluster</artifactId><version>${accumulo.version}</version></dependency>
    <dependency><groupId>org.apache.zookeeper</groupId><artifactId>zookeeper</artifactId></dependency>
    <!-- ZooKeeper's server needs this but marks it provided. -->
    <dependency><groupId>io.dropwizard.metrics</groupId><artifactId>metrics-core</artifactId></dependency>
    <dependency><groupId>org.apache.logging.log4j</groupId><artifactId>log4j-slf4j2-impl</artifactId></dependency>
  </dependencies>
</project>
