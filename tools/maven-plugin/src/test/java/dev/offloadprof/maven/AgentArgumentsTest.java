package dev.offloadprof.maven;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.ProfilerOptions;
import java.nio.file.Path;
import org.codehaus.plexus.util.cli.CommandLineUtils;
import org.junit.jupiter.api.Test;

class AgentArgumentsTest {
  private static final Path JAR = Path.of("/home/o'neil/my \"repository\"/offloadprof.jar");

  @Test
  void oddPathsSurviveMavensSplittingAndOtherArgumentsStay() throws Exception {
    ProfilerOptions options = ProfilerOptions.defaults().withFile("/a b,\"c\"/'d'\\/$e.profraw");

    String line = AgentArguments.add("-javaagent:jacoco.jar -Xmx1g", JAR, options);

    assertThat(CommandLineUtils.translateCommandline(line))
        .containsExactly(
            "--enable-native-access=ALL-UNNAMED",
            "-javaagent:" + JAR + "=" + options,
            "-javaagent:jacoco.jar",
            "-Xmx1g");
  }

  @Test
  void aSecondExecutionReplacesTheFirstOnesAgent() {
    ProfilerOptions unit = ProfilerOptions.defaults().withFile("\"unit\".profraw");
    ProfilerOptions integration = ProfilerOptions.defaults().withFile("it.profraw");

    assertThat(AgentArguments.add(AgentArguments.add("-Xmx1g", JAR, unit), JAR, integration))
        .isEqualTo(AgentArguments.add("-Xmx1g", JAR, integration));
  }
}
