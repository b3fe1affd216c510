<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ebla</groupId>
    <artifactId>ebla</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>ebla-cli</artifactId>
  <description>The ebla command.</description>

  <!-- Spark comes last, so that commands that do not use it never open its jars. -->
  <dependencies>
    <dependency><groupId>info.picocli</groupId><artifactId>picocli</artifactId></dependency>
    <dependency><groupId>de.siegmar</groupId><artifactId>fastcsv</artifactId><version>4.4.1</version></dependency>
    <dependency><groupId>com.google.code.gson</groupId><artifactId>gson</artifactId><version>2.15.0</version></dependency>
    <dependency><groupId>com.google.guava</groupId><artifactId>guava</artifactId></dependency>
    <dependency><groupId>commons-io</groupId><artifactId>commons-io</artifactId></dependency>
    <dependency><groupId>org.jline</groupId><artifactId>jline</artifactId><version>4.7.1</version></dependency>
    <dependency>
      <groupId>me.tongfei</groupId><artifactId>progressbar</artifactId><version>0.10.2</version>
      <exclusions>
        <exclusion><groupId>org.jline</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency><groupId>org.apache.logging.log4j</groupId><artifactId>log4j-slf4j2-impl</artifactId></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>jul-to-slf4j</artifactId><version>2.0.20</version></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-client</artifactId></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-server</artifactId></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-bulkload</artifactId></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-spark-connector</artifactId></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-analytics-clicks</artifactId></dependency>
    <dependency><groupId>org.apache.spark</groupId><artifactId>spark-sql_2.13</artifactId></dependency>
  </dependencies>

  <build>
    <finalName>ebla-cli</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>class-path-for-bin-ebla</id>
            <phase>package</phase>
            <goals><goal>build-classpath</goal></goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath.txt</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
