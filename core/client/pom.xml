<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ebla</groupId>
    <artifactId>ebla</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>ebla-client</artifactId>
  <description>The public Java API.</description>

  <properties>
    <maven.compiler.release>${connectors.release}</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-protocol</artifactId></dependency>
  </dependencies>
</project>
