<?xml version="1.0"?>
<!-- On the classpath of every JVM, so that all systems use HDFS alike. -->
<configuration>
  <property>
    <name>dfs.replication</name>
    <value>1</value>
  </property>
</configuration>
