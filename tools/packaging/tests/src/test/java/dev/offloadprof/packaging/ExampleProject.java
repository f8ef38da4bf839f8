package dev.offloadprof.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A copy of a project in examples/, which a Maven of its own builds. */
record ExampleProject(Path folder) {
  static ExampleProject copy(String name, Path folder) throws IOException {
    Path original = Toolchain.inProject("examples").resolve(name);
    try (Stream<Path> tree = Files.walk(original)) {
      for (Path file : tree.filter(Files::isRegularFile).map(original::relativize).toList()) {
        if (!file.startsWith("target")) {
          Files.createDirectories(folder.resolve(file).getParent());
          Files.copy(original.resolve(file), folder.resolve(file));
        }
      }
    }
    // The user's local repository serves as a remote one, so as not to download or write there.
    String cache =
        """
        <id>cache</id><url><![CDATA[%s]]></url>
        <releases><checksumPolicy>ignore</checksumPolicy></releases>
        """
            .formatted(Path.of(System.getProperty("user.repository")).toUri());
    String settings =
        """
        <settings>
          <profiles>
            <profile>
              <id>cache</id>
              <repositories><repository>%1$s</repository></repositories>
              <pluginRepositories><pluginRepository>%1$s</pluginRepository></pluginRepositories>
            </profile>
          </profiles>
          <activeProfiles><activeProfile>cache</activeProfile></activeProfiles>
        </settings>
        """
            .formatted(cache);
    Files.writeString(folder.resolve("settings.xml"), settings);
    return new ExampleProject(folder);
  }

  Path file(String path) {
    return folder.resolve(path);
  }

  void editPom(String old, String replacement) throws IOException {
    String pom = Files.readString(file("pom.xml"));
    assertThat(pom).containsOnlyOnce(old);
    Files.writeString(file("pom.xml"), pom.replace(old, replacement));
  }

  Command maven(Object... arguments) {
    return Command.of(Path.of(System.getProperty("maven.home"), "bin", "mvn"))
        .with("--batch-mode", "--no-transfer-progress")
        .with("--global-settings", file("settings.xml"))
        .with("-Dmaven.repo.local=" + Artifacts.REPOSITORY)
        .with("-Doffloadprof-repository=" + file("no-repository").toUri())
        .with(arguments)
        .env("JAVA_HOME", System.getProperty("java.home"))
        .env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        .in(folder);
  }
}
