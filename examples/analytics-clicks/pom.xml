<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ebla</groupId>
    <artifactId>ebla</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>ebla-analytics-clicks</artifactId>
  <description>Web analytics: access logs to sessions to daily summaries.</description>

  <dependencies>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-client</artifactId></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-batch</artifactId></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-mapreduce-connector</artifactId></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-bulkload</artifactId></dependency>
    <dependency><groupId>com.google.guava</groupId><artifactId>guava</artifactId></dependency>
    <dependency><groupId>commons-io</groupId><artifactId>commons-io</artifactId></dependency>
    <dependency><groupId>org.apache.commons</groupId><artifactId>commons-lang3</artifactId></dependency>
    <dependency><groupId>org.apache.commons</groupId><artifactId>commons-compress</artifactId></dependency>
    <dependency><groupId>org.apache.avro</groupId><artifactId>avro</artifactId></dependency>
    <dependency><groupId>com.github.ua-parser</groupId><artifactId>uap-java</artifactId><version>1.6.1</version></dependency>
    <dependency><groupId>com.github.spullara.mustache.java</groupId><artifactId>compiler</artifactId><version>0.9.14</version></dependency>
    <dependency>
      <groupId>org.webjars.npm</groupId><artifactId>chart.js</artifactId><version>4.6.4</version>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency><groupId>org.apache.spark</groupId><artifactId>spark-sql_2.13</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-spark-connector</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-server</artifactId><scope>test</scope></dependency>
    <dependency><groupId>org.seleniumhq.selenium</groupId><artifactId>selenium-chrome-driver</artifactId><version>4.55.0</version><scope>test</scope></dependency>
  </dependencies>
</project>
