<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ebla</groupId>
    <artifactId>ebla-minicluster-tests</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>ebla-engine-tests</artifactId>
  <description>Jobs as users run them: on stock Hadoop, Spark and PySpark, with one of Ebla's jars.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-test-kit</artifactId><scope>test</scope></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-mapreduce-connector</artifactId><scope>test</scope></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-bulkload</artifactId><scope>test</scope></dependency>
    <dependency><groupId>org.apache.spark</groupId><artifactId>spark-sql_2.13</artifactId><scope>test</scope></dependency>
    <!-- As poms, these are built first but stay off the class path. -->
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-mapreduce-runtime</artifactId><version>${project.version}</version><type>pom</type><scope>test</scope></dependency>
    <dependency><groupId>dev.ebla</groupId><artifactId>ebla-spark-runtime</artifactId><version>${project.version}</version><type>pom</type><scope>test</scope></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration><skipIfEmpty>true</skipIfEmpty></configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>libraries-that-a-job-brings</id>
            <phase>pre-integration-test</phase>
            <goals><goal>copy</goal></goals>
            <configuration>
              <artifactItems>
                <artifactItem><groupId>com.google.guava</groupId><artifactId>guava</artifactId><version>14.0.1</version></artifactItem>
                <artifactItem><groupId>com.google.protobuf</groupId><artifactId>protobuf-java</artifactId><version>2.5.0</version></artifactItem>
              </artifactItems>
              <outputDirectory>${project.build.directory}/job-libraries</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <!-- The runtime jars exist only once their modules are packaged. -->
          <execution><id>default-test</id><phase>integration-test</phase></execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>slow</id>
      <dependencies>
        <dependency>
          <groupId>dev.ebla</groupId><artifactId>ebla-stock-hadoop</artifactId><version>1</version><type>pom</type><scope>test</scope>
          <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
        </dependency>
        <dependency>
          <groupId>dev.ebla</groupId><artifactId>ebla-stock-spark</artifactId><version>1</version><type>pom</type><scope>test</scope>
          <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <jvm>${project.basedir}/src/test/loopback/bin/java</jvm>
              <environmentVariables><JAVA_HOME>${java.home}</JAVA_HOME></environmentVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
