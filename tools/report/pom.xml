<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.offloadprof</groupId>
    <artifactId>offloadprof-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>offloadprof-report</artifactId>
  <description>Coverage and divergence reports</description>

  <properties>
    <!-- These tests share no files, and mostly wait for one other program. -->
    <forkCount>2</forkCount>
    <jte.version>3.2.5</jte.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.offloadprof</groupId>
      <artifactId>offloadprof-native-stubs</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.offloadprof</groupId>
      <artifactId>offloadprof-profile-format</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.offloadprof</groupId>
      <artifactId>offloadprof-code-object</artifactId>
    </dependency>
    <dependency>
      <groupId>gg.jte</groupId>
      <artifactId>jte-runtime</artifactId>
      <version>${jte.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.offloadprof</groupId>
      <artifactId>offloadprof-test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.offloadprof</groupId>
      <artifactId>offloadprof-device-runtime</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.offloadprof</groupId>
      <artifactId>offloadprof-ptx</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- What Jenkins reads Cobertura's XML with. -->
      <groupId>edu.hm.hafner</groupId>
      <artifactId>coverage-model</artifactId>
      <version>0.66.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>gg.jte</groupId>
        <artifactId>jte-maven-plugin</artifactId>
        <version>${jte.version}</version>
        <executions>
          <execution>
            <goals>
              <goal>generate</goal>
            </goals>
            <configuration>
              <sourceDirectory>${project.basedir}/src/main/jte</sourceDirectory>
              <contentType>Html</contentType>
              <packageName>dev.offloadprof.report.internal.templates</packageName>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- For the tests, whose support is no module. -->
          <useModulePath>false</useModulePath>
          <!-- Linking indy concatenations costs a short command more than they save. -->
          <compilerArgs combine.children="append">
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
