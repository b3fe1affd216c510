<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ebla</groupId>
    <artifactId>ebla-minicluster-tests</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>ebla-integration</artifactId>
  <description>Tests of the whole product: the module rules, real processes, and the main job on HDFS.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-cli</artifactId><scope>test</scope></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-mapreduce-connector</artifactId><scope>test</scope></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-test-kit</artifactId><scope>test</scope></dependency>
    <dependency><groupId>com.tngtech.archunit</groupId><artifactId>archunit</artifactId><scope>test</scope></dependency>
    <dependency><groupId>org.awaitility</groupId><artifactId>awaitility</artifactId><scope>test</scope></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration><skipIfEmpty>true</skipIfEmpty></configuration>
      </plugin>
    </plugins>
  </build>
</project>
