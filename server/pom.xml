<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ebla</groupId>
    <artifactId>ebla</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>ebla-server</artifactId>
  <description>The master, the tablet server and the embedded cluster.</description>

  <dependencies>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-storage</artifactId></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-client</artifactId></dependency>
    <dependency><groupId>io.grpc</groupId><artifactId>grpc-util</artifactId><version>${grpc.version}</version></dependency>
    <dependency><groupId>org.apache.curator</groupId><artifactId>curator-recipes</artifactId></dependency>
    <dependency><groupId>org.apache.zookeeper</groupId><artifactId>zookeeper</artifactId></dependency>
    <!-- ZooKeeper's server needs these two, and leaves them to whoever embeds it. -->
    <dependency><groupId>io.dropwizard.metrics</groupId><artifactId>metrics-core</artifactId><scope>runtime</scope></dependency>
    <dependency><groupId>org.xerial.snappy</groupId><artifactId>snappy-java</artifactId><scope>runtime</scope></dependency>
    <dependency><groupId>org.awaitility</groupId><artifactId>awaitility</artifactId><scope>test</scope></dependency>
    <dependency><groupId>org.apache.logging.log4j</groupId><artifactId>log4j-slf4j2-impl</artifactId><scope>test</scope></dependency>
  </dependencies>
</project>
