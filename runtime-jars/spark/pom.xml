<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ebla</groupId>
    <artifactId>ebla-runtime-jars</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>ebla-spark-runtime</artifactId>
  <description>The Spark connector and all that it needs, in one jar.</description>

  <dependencies>
    <dependency>
      <groupId>dev.ebla</groupId><artifactId>ebla-spark-connector</artifactId><optional>true</optional>
      <!-- Spark has both, and a second copy could not be relocated. -->
      <exclusions>
        <exclusion><groupId>com.github.luben</groupId><artifactId>zstd-jni</artifactId></exclusion>
        <exclusion><groupId>at.yawk.lz4</groupId><artifactId>lz4-java</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <finalName>ebla-spark-runtime</finalName>
    <plugins>
      <plugin><artifactId>maven-shade-plugin</artifactId></plugin>
    </plugins>
  </build>
</project>
