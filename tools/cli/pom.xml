<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.offloadprof</groupId>
    <artifactId>offloadprof-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>offloadprof-cli</artifactId>
  <description>The command line</description>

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
      <artifactId>offloadprof-code-object</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.offloadprof</groupId>
      <artifactId>offloadprof-device-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.offloadprof</groupId>
      <artifactId>offloadprof-report</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.offloadprof</groupId>
      <artifactId>offloadprof-panama-glue</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.15.0</version>
    </dependency>
    <dependency>
      <groupId>dev.offloadprof</groupId>
      <artifactId>offloadprof-test-support</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- Linking indy concatenations costs a short command more than they save. -->
          <compilerArgs combine.children="append">
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
