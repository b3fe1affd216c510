<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ebla</groupId>
    <artifactId>ebla</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>ebla-minicluster-tests</artifactId>
  <packaging>pom</packaging>
  <description>The test kit, and the tests that need a whole cluster.</description>

  <modules>
    <module>test-kit</module>
    <module>integration</module>
    <module>engines</module>
  </modules>

  <profiles>
    <profile>
      <id>slow</id>
      <modules>
        <module>stock-hadoop</module>
        <module>stock-spark</module>
      </modules>
    </profile>
  </profiles>
</project>
