<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ebla</groupId>
    <artifactId>ebla</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>ebla-benchmarks</artifactId>
  <packaging>pom</packaging>
  <description>Ebla beside HBase, Accumulo and Parquet.</description>

  <!-- A module for each classpath, which it writes to target/classpath. -->
  <modules>
    <module>harness</module>
    <module>ebla</module>
    <module>hbase-server</module>
    <module>hbase-client</module>
    <module>accumulo-server</module>
    <module>accumulo-client</module>
  </modules>

  <properties>
    <hbase.version>2.6.4-hadoop3</hbase.version>
    <hbase.mapreduce.version>2.6.4</hbase.mapreduce.version>
    <accumulo.version>2.1.4</accumulo.version>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>compile</phase>
            <goals><goal>build-classpath</goal></goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
