<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.offloadprof</groupId>
    <artifactId>offloadprof-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>offloadprof-device-runtime</artifactId>
  <description>The GPU-side counting code, and the compiler driver that links it in</description>

  <properties>
    <!-- These tests share no files, and mostly wait for one other program. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.offloadprof</groupId>
      <artifactId>offloadprof-profile-format</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.offloadprof</groupId>
      <artifactId>offloadprof-test-support</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <!-- Shipped as source: the user's clang compiles it for the user's GPU. -->
      <resource>
        <directory>src/main/c</directory>
        <targetPath>dev/offloadprof/compiler/internal/sources</targetPath>
      </resource>
    </resources>
  </build>
</project>
