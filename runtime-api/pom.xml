<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.offloadprof</groupId>
    <artifactId>offloadprof-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>offloadprof-runtime-api</artifactId>
  <description>OffloadProfiler, its collector and its file output</description>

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
      <artifactId>offloadprof-ptx</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.offloadprof</groupId>
      <artifactId>offloadprof-test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- Linking the first indy concatenation would double the cost of register() with no GPU. -->
          <compilerArgs combine.children="append">
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
