<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ebla</groupId>
    <artifactId>ebla</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>ebla-runtime-jars</artifactId>
  <packaging>pom</packaging>
  <description>Each connector as one jar, whose libraries cannot clash with an engine's or a job's.</description>

  <modules>
    <module>mapreduce</module>
    <module>spark</module>
  </modules>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <!-- Otherwise the last build's jar is an input, and its classes win. -->
          <configuration><forceCreation>true</forceCreation></configuration>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.2</version>
          <executions>
            <execution><goals><goal>shade</goal></goals></execution>
          </executions>
          <configuration>
            <!-- The connector is an optional dependency, so users do not inherit what is bundled. -->
            <createDependencyReducedPom>false</createDependencyReducedPom>
            <artifactSet>
              <excludes>
                <!-- The engine has these. -->
                <exclude>org.apache.hadoop</exclude>
                <exclude>org.slf4j</exclude>
                <exclude>commons-logging</exclude>
                <exclude>org.xerial.snappy</exclude>
                <!-- Annotations alone. -->
                <exclude>org.jspecify</exclude>
                <exclude>com.google.android</exclude>
                <exclude>com.google.code.findbugs</exclude>
                <exclude>com.google.errorprone</exclude>
                <exclude>com.google.j2objc</exclude>
                <exclude>org.codehaus.mojo</exclude>
              </excludes>
            </artifactSet>
            <!-- zstd-jni and lz4-java keep their names, to which their native code is bound. -->
            <relocations>
              <relocation><pattern>com.google.</pattern><shadedPattern>dev.ebla.shaded.com.google.</shadedPattern></relocation>
              <relocation><pattern>com.github.benmanes.</pattern><shadedPattern>dev.ebla.shaded.com.github.benmanes.</shadedPattern></relocation>
              <relocation><pattern>io.grpc.</pattern><shadedPattern>dev.ebla.shaded.io.grpc.</shadedPattern></relocation>
              <relocation><pattern>io.perfmark.</pattern><shadedPattern>dev.ebla.shaded.io.perfmark.</shadedPattern></relocation>
              <relocation><pattern>it.unimi.</pattern><shadedPattern>dev.ebla.shaded.it.unimi.</shadedPattern></relocation>
            </relocations>
            <filters>
              <filter>
                <artifact>*:*</artifact>
                <excludes>
                  <!-- Netty's native transports and TLS. Ebla uses NIO. -->
                  <exclude>META-INF/native/**</exclude>
                  <exclude>META-INF/native-image/**</exclude>
                  <exclude>META-INF/io.netty.versions.properties</exclude>
                  <exclude>META-INF/services/reactor.*</exclude>
                  <exclude>META-INF/versions/**</exclude>
                  <exclude>META-INF/proguard/**</exclude>
                  <exclude>META-INF/MANIFEST.MF</exclude>
                  <exclude>META-INF/INDEX.LIST</exclude>
                  <exclude>module-info.class</exclude>
                  <exclude>**/*.proto</exclude>
                </excludes>
              </filter>
            </filters>
            <transformers>
              <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
              <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer"/>
              <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                <resource>META-INF/LICENSE</resource>
              </transformer>
            </transformers>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
