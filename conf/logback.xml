<!--
  What scripts/understudy logs. Jobs on a cluster log through Hadoop's own log4j.properties, as task logs depend on it:
  there, log4j.logger.org.understudy=DEBUG shows more of the client.
-->
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss} %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="org.understudy" level="INFO"/>
  <!-- The embedded daemons log errors as they stop. UNDERSTUDY_HADOOP_LOG=INFO shows all that they say. -->
  <root level="${UNDERSTUDY_HADOOP_LOG:-OFF}">
    <appender-ref ref="console"/>
  </root>
</configuration>
