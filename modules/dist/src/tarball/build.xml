<?xml version="1.0" encoding="UTF-8"?>
<!-- Packs the jars that the sandbox's own class paths list, so that a tarball runs on exactly what the tests ran on. -->
<project name="tarball" default="tarball">
  <property name="top" location="${basedir}/../.."/>
  <property name="sandbox" location="${top}/modules/sandbox/target"/>
  <property name="target" location="${basedir}/target"/>
  <property name="made" location="${target}/tarball"/>
  <property name="lib" location="${made}/${name}/lib"/>

  <!-- Reads a class path into a property, and writes it to lib/ with file names alone. -->
  <macrodef name="class-path">
    <attribute name="of"/>
    <attribute name="in"/>
    <sequential>
      <loadfile property="@{of}.jars" srcFile="@{in}/@{of}.classpath" encoding="UTF-8"/>
      <pathconvert property="@{of}.names" pathsep=":">
        <path path="${@{of}.jars}"/>
        <flattenmapper/>
      </pathconvert>
      <echo file="${lib}/@{of}.classpath" message="${@{of}.names}"/>
    </sequential>
  </macrodef>

  <target name="tarball">
    <delete dir="${made}"/>
    <delete file="${target}/${name}.tar.gz"/>
    <class-path of="launcher" in="${sandbox}"/>
    <class-path of="hadoop" in="${sandbox}/classes/org/understudy/sandbox"/>
    <class-path of="examples" in="${sandbox}/classes/org/understudy/sandbox"/>

    <!-- Without the resources that name this machine's folders. By that, Build knows that it is in a tarball. -->
    <zip destfile="${lib}/understudy-sandbox.jar">
      <zipfileset src="${sandbox}/understudy-sandbox.jar" excludes="**/build.folder,**/*.classpath"/>
    </zip>

    <tar destfile="${target}/${name}.tar.gz" compression="gzip" longfile="posix">
      <tarfileset dir="${made}"/>
      <tarfileset dir="${top}" prefix="${name}" includes="README.md,CHANGELOG.md,LICENSE,conf/**,docs/**"/>
      <tarfileset dir="${top}" prefix="${name}" includes="scripts,scripts/*.sh,scripts/*.bash"/>
      <tarfileset dir="${top}" prefix="${name}" includes="scripts/*" excludes="scripts/*.*" filemode="755"/>
      <tarfileset dir="${basedir}/src/tarball" prefix="${name}" includes="NOTICE"/>
      <tarfileset dir="${basedir}/src/tarball" prefix="${name}/lib" includes="licences/**"/>
      <tarfileset dir="${target}" prefix="${name}" includes="understudy.jar"/>
      <tarfileset dir="${basedir}/src/main/resources/META-INF" prefix="${name}/lib"/>
      <tarfileset dir="${sandbox}" prefix="${name}/lib" includes="hdfs-web-pages/**,tez/**"/>
      <mappedresources>
        <path path="${launcher.jars}:${hadoop.jars}:${examples.jars}"/>
        <chainedmapper>
          <flattenmapper/>
          <globmapper from="*" to="${name}/lib/*"/>
        </chainedmapper>
      </mappedresources>
    </tar>
  </target>
</project>
