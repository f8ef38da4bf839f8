<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.offloadprof</groupId>
    <artifactId>offloadprof-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>offloadprof-test-support</artifactId>
  <description>What the tests of several modules share: processes, the toolchain and LLVM as the judge</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>
</project>
