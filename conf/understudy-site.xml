<?xml version="1.0"?>
<!--
  Turns Understudy on for a client that has understudy.jar on HADOOP_CLASSPATH. Pass this file to a job with -conf, or
  copy its properties into the client's mapred-site.xml. Keep it out of the site files of the cluster's own nodes: a
  process that has the switch without the jar cannot submit jobs. docs/settings.md lists every setting.
-->
<configuration>
  <property>
    <name>mapreduce.framework.name</name>
    <value>understudy</value>
  </property>
</configuration>
