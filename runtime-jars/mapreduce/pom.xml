<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ebla</groupId>
    <artifactId>ebla-runtime-jars</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>ebla-mapreduce-runtime</artifactId>
  <description>The MapReduce connector and all that it needs, in one jar.</description>

  <dependencies>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-mapreduce-connector</artifactId><optional>true</optional></dependency>
  </dependencies>

  <build>
    <finalName>ebla-mapreduce-runtime</finalName>
    <plugins>
      <plugin><artifactId>maven-shade-plugin</artifactId></plugin>
    </plugins>
  </build>
</project>
