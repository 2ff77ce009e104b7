<?xml version="1.0"?>
<configuration>
  <property>
    <name>mapreduce.framework.name</name>
    <value>understudy</value>
    <!-- So that it holds for a job that loads the cluster's site files again by itself. -->
    <final>true</final>
  </property>
</configuration>
