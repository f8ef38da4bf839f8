<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.offloadprof</groupId>
    <artifactId>offloadprof-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>offloadprof-ptx</artifactId>
  <description>Reads finished PTX, and rewrites it so that it counts</description>

  <dependencies>
    <dependency>
      <groupId>dev.offloadprof</groupId>
      <artifactId>offloadprof-code-object</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.offloadprof</groupId>
      <artifactId>offloadprof-test-support</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <properties>
    <!-- These tests share no files, and mostly wait for one other program. -->
    <forkCount>2</forkCount>
    <maven.compiler.release>17</maven.compiler.release>
  </properties>
</project>
