<?xml version="1.0" encoding="UTF-8"?>
<!-- A project of its own, to copy. docs/build-tools.md says how to run it. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>example</groupId>
  <artifactId>clamp</artifactId>
  <version>1.0</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <offloadprof-version>0.1.0</offloadprof-version>
    <!-- What ./dev package leaves in dist/repository. -->
    <offloadprof-repository>${project.baseUri}../../dist/repository</offloadprof-repository>
    <gpu>gfx1100</gpu>
  </properties>

  <repositories>
    <repository>
      <id>offloadprof</id>
      <url>${offloadprof-repository}</url>
    </repository>
  </repositories>
  <pluginRepositories>
    <pluginRepository>
      <id>offloadprof</id>
      <url>${offloadprof-repository}</url>
    </pluginRepository>
  </pluginRepositories>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.offloadprof</groupId>
        <artifactId>offloadprof-bom</artifactId>
        <version>${offloadprof-version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
      <version>5.19.1</version>
    </dependency>
    <dependency>
      <groupId>dev.offloadprof</groupId>
      <artifactId>offloadprof-junit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>6.1.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.6.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <groupId>dev.offloadprof</groupId>
        <artifactId>offloadprof-maven-plugin</artifactId>
        <version>${offloadprof-version}</version>
        <configuration>
          <architectures>${gpu}</architectures>
          <!-- This kernel needs neither ROCm nor the CUDA toolkit. Leave this out to use them. -->
          <clangFlags>-nogpuinc</clangFlags>
        </configuration>
        <executions>
          <execution>
            <!-- The kernels that ship in the jar do not count. -->
            <id>kernels</id>
            <goals>
              <goal>compile</goal>
            </goals>
          </execution>
          <execution>
            <!-- The tests get a build that does. -->
            <id>coverage</id>
            <goals>
              <goal>prepare-agent</goal>
              <goal>compile</goal>
              <goal>report</goal>
              <goal>check</goal>
            </goals>
            <configuration>
              <mode>coverage</mode>
              <minLine>100</minLine>
              <minBranch>90</minBranch>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- For a machine with no GPU: a mock runs the same kernels on the CPU. -->
      <id>mock</id>
      <properties>
        <offloadprof-maven.mock>true</offloadprof-maven.mock>
      </properties>
    </profile>
  </profiles>
</project>
