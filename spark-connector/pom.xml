<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ebla</groupId>
    <artifactId>ebla</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>ebla-spark-connector</artifactId>
  <description>Ebla as a Spark catalog and data source.</description>

  <properties>
    <maven.compiler.release>${connectors.release}</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-batch</artifactId></dependency>
    <dependency><groupId>org.apache.spark</groupId><artifactId>spark-sql_2.13</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-server</artifactId><scope>test</scope></dependency>
    <dependency><groupId>org.awaitility</groupId><artifactId>awaitility</artifactId><scope>test</scope></dependency>
  </dependencies>
</project>
