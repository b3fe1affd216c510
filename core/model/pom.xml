<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ebla</groupId>
    <artifactId>ebla</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>ebla-model</artifactId>
  <description>Rows, cells, mutations, filters, schemas, and the codecs of typed keys and values.</description>

  <properties>
    <maven.compiler.release>${connectors.release}</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency><groupId>com.google.re2j</groupId><artifactId>re2j</artifactId></dependency>
  </dependencies>
</project>
