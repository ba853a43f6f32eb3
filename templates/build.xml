<?xml version="1.0" encoding="UTF-8"?>
<!-- The same file for every normalised project. All that is particular to one is in build.properties. -->
<project name="normalised" default="compile" basedir=".">
  <property file="build.properties"/>
  <property name="args" value=""/>
  <property name="jmhmin" value="jmhmin"/>
  <property name="classes" location="build/files/${classes.dir}"/>
  <property name="test.classes" location="build/files/${test.classes.dir}"/>

  <macrodef name="in-siblings">
    <attribute name="files"/>
    <attribute name="target"/>
    <sequential xmlns:unless="ant:unless">
      <subant target="@{target}" buildpath="@{files}" unless:blank="@{files}"/>
    </sequential>
  </macrodef>

  <macrodef name="copy-all">
    <attribute name="from"/>
    <attribute name="into"/>
    <sequential>
      <mkdir dir="@{into}"/>
      <copy todir="@{into}">
        <fileset dir="@{from}" defaultexcludes="no" erroronmissingdir="no"/>
      </copy>
    </sequential>
  </macrodef>

  <macrodef name="compile">
    <attribute name="sources"/>
    <attribute name="resources"/>
    <attribute name="into"/>
    <attribute name="options"/>
    <element name="with" implicit="yes"/>
    <sequential>
      <copy-all from="@{resources}" into="@{into}"/>
      <mkdir dir="@{sources}"/>
      <javac srcdir="@{sources}" destdir="@{into}" encoding="${encoding}" debug="yes" nowarn="yes" fork="yes"
             includeantruntime="no" createmissingpackageinfoclass="no">
        <classpath><with/></classpath>
        <compilerarg line="-J-Xss64m @{options}"/>
      </javac>
    </sequential>
  </macrodef>

  <macrodef name="launch">
    <attribute name="what"/>
    <sequential>
      <mkdir dir="build/tools"/>
      <javac srcdir="tools" includes="**/layout/Launch.java" destdir="build/tools" encoding="UTF-8" fork="yes"
             includeantruntime="no"/>
      <java classname="dev.jmhmin.layout.Launch" classpath="build/tools" fork="yes" dir="${basedir}" failonerror="yes"
            taskname="@{what}">
        <arg value="@{what}"/>
        <arg line="${args}"/>
      </java>
    </sequential>
  </macrodef>

  <macrodef name="jmhmin">
    <attribute name="command"/>
    <sequential>
      <exec executable="${jmhmin}" dir="${basedir}" failonerror="yes" taskname="@{command}">
        <arg value="@{command}"/>
        <arg line="${args}"/>
      </exec>
    </sequential>
  </macrodef>

  <target name="compile" description="Compiles the production code">
    <in-siblings files="${siblings}" target="compile"/>
    <copy-all from="files" into="build/files"/>
    <mkdir dir="build/files/${working.dir}"/>
    <compile sources="src" resources="resources" into="${classes}" options="${javac.options}">
      <pathelement path="${compile.path}"/>
    </compile>
  </target>

  <target name="compile-tests" depends="compile" description="Compiles the tests">
    <in-siblings files="${test.siblings}" target="compile"/>
    <in-siblings files="${test.siblings.tests}" target="compile-tests"/>
    <compile sources="test" resources="test-resources" into="${test.classes}" options="${test.javac.options}">
      <pathelement location="${classes}"/>
      <pathelement path="${test.compile.path}"/>
    </compile>
  </target>

  <target name="test" depends="compile-tests" description="Runs the tests, of JUnit 3 to 6">
    <delete dir="build/test-reports"/>
    <launch what="test"/>
  </target>

  <target name="run" depends="compile" description="Runs the class -Dmain with -Dargs">
    <fail message="Name a class with -Dmain. INSTALL lists those that have a main method.">
      <condition><equals arg1="${main}" arg2=""/></condition>
    </fail>
    <java classname="${main}" fork="yes" failonerror="yes">
      <classpath>
        <pathelement location="${classes}"/>
        <pathelement path="${compile.path}"/>
      </classpath>
      <arg line="${args}"/>
    </java>
  </target>

  <target name="features" description="Reports what each test uses; needs jmhmin">
    <jmhmin command="features"/>
  </target>

  <target name="select" description="Picks benchmarks; needs jmhmin">
    <jmhmin command="select"/>
  </target>

  <target name="benchmark" depends="compile-tests" description="Measures the benchmarks, with JMH's options in -Dargs">
    <delete dir="build/benchmarks"/>
    <launch what="benchmark"/>
  </target>

  <target name="clean" description="Removes all that Ant has built">
    <delete dir="build"/>
  </target>
</project>
