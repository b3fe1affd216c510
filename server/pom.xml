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
    <dependency><groupId>org.apache.logging.log4j</groupId><artifactId>log4j-slf4j2-impl</artifactId><scope>test</scope></dependency>
  </dependencies>
</project>
