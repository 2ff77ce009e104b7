<?xml version="1.0"?>
<!--
  What a node draws, for the energy in a job's report. Copy the properties into the client's mapred-site.xml, or pass
  the file to a job with -conf. The value is "paper", which is 0.3 kW at any load, the name of one of these servers, or
  the watts of your own, at two or more evenly spaced CPU loads from idle to full:

    ml110-g5    93.7W,97W,101W,105W,110W,116W,121W,125W,129W,133W,135W
    r720        51W,75W,84.5W,95W,110W,120W,137W,159W,187W,217W,231W
    dl360-gen9  45W,83.7W,101W,118W,133W,145W,162W,188W,218W,248W,276W
    r740        49.8W,114W,137W,159W,182W,208W,240W,277W,319W,376W,432W
    r6515       54.5W,123W,139W,150W,161W,169W,181W,194W,207W,218W,231W

  These curves are from SPECpower_ssj2008 results of the Standard Performance Evaluation Corporation. docs/reports.md
  names each result.
-->
<configuration>
  <property>
    <name>understudy.energy.power</name>
    <value>r740</value>
    <description>Change it to the server that is nearest to yours.</description>
  </property>
  <property>
    <name>understudy.energy.metered</name>
    <value>false</value>
    <description>With true, nodes whose RAPL counters the job's user can read go by those.</description>
  </property>
</configuration>
