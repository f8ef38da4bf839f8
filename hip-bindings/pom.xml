<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.offloadprof</groupId>
    <artifactId>offloadprof-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>offloadprof-hip-bindings</artifactId>
  <description>Generated bindings for HIP and HSA</description>

  <properties>
    <!-- jextract's output is kept as generated. -->
    <lint.javac>-Xlint:none</lint.javac>
    <lint.errorprone>-Xplugin:ErrorProne -XepDisableAllChecks</lint.errorprone>
    <lint.nullaway>-Xep:NullAway:OFF</lint.nullaway>
  </properties>
</project>
