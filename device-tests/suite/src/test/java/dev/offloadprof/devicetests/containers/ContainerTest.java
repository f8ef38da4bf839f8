package dev.offloadprof.devicetests.containers;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.dockerjava.api.model.AccessMode;
import com.github.dockerjava.api.model.Bind;
import com.github.dockerjava.api.model.Device;
import com.github.dockerjava.api.model.HostConfig;
import com.github.dockerjava.api.model.Volume;
import dev.offloadprof.testing.Toolchain;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.startupcheck.OneShotStartupCheckStrategy;
import org.testcontainers.images.builder.ImageFromDockerfile;

/**
 * Runs the rest of this suite in a container: in the ROCm image if the machine has an AMD GPU, and
 * otherwise in the mock image. docs/testing.md lists its properties.
 */
@Tag("containers")
class ContainerTest {
  private static final Path PROJECT = Toolchain.inProject("");
  private static final Duration PATIENCE = Duration.ofHours(1);
  private static final List<String> IMAGE_INPUTS =
      List.of("dev", "tools/scripts/toolchain.sh", "docker");

  @Test
  void theSuitePasses() throws IOException {
    Optional<String> gpu =
        Optional.of(System.getProperty("test.gpu", ""))
            .filter(named -> !named.isEmpty())
            .or(AmdGpu::architecture);
    System.out.println("Running the suite in a container, on " + gpu.orElse("the mock GPU"));
    List<Bind> mounts = new ArrayList<>(List.of(readOnly(PROJECT, "/project")));
    List<String> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.isEmpty() && Files.exists(Path.of(entry))) {
        classPath.add("/class-path/" + classPath.size() + "-" + Path.of(entry).getFileName());
        mounts.add(readOnly(Path.of(entry), classPath.getLast()));
      }
    }

    try (GenericContainer<?> container = container(gpu.isPresent() ? "rocm" : "mock")) {
      container
          .withCommand(javaArguments(classPath, gpu).toArray(String[]::new))
          .withNetworkMode("none")
          .withCreateContainerCmdModifier(
              create -> configure(create.getHostConfig(), mounts, gpu.isPresent()))
          .withLogConsumer(output -> System.out.print(output.getUtf8String()))
          .withStartupCheckStrategy(new OneShotStartupCheckStrategy().withTimeout(PATIENCE))
          .start();

      assertThat(container.getLogs()).containsPattern("\\[ +[1-9]\\d* tests successful");
    }
  }

  private static GenericContainer<?> container(String kind) {
    String prebuilt = System.getProperty("test.image", "");
    if (!prebuilt.isEmpty()) {
      return new GenericContainer<>(prebuilt);
    }
    ImageFromDockerfile image =
        new ImageFromDockerfile("offloadprof-" + kind, false)
            .withFileFromPath("Dockerfile", PROJECT.resolve("docker/" + kind + ".Dockerfile"));
    for (String input : IMAGE_INPUTS) {
      image = image.withFileFromPath(input, PROJECT.resolve(input));
    }
    for (String argument : List.of("BASE", "MICROMAMBA")) {
      String name = System.getProperty("test.image." + argument.toLowerCase(Locale.ROOT));
      if (name != null) {
        image = image.withBuildArg(argument, name);
      }
    }
    return new GenericContainer<>(image);
  }

  private static Bind readOnly(Path onHost, String inContainer) throws IOException {
    return new Bind(onHost.toRealPath().toString(), new Volume(inContainer), AccessMode.ro);
  }

  private static void configure(HostConfig host, List<Bind> mounts, boolean hasGpu) {
    // Tests kill JVMs, whose children something must reap.
    host.withBinds(mounts).withInit(true);
    if (hasGpu) {
      host.withDevices(Device.parse("/dev/kfd"), Device.parse("/dev/dri"));
    }
  }

  private static List<String> javaArguments(List<String> classPath, Optional<String> gpu) {
    List<String> words = new ArrayList<>();
    gpu.ifPresent(architecture -> words.add("-Dtest.gpu=" + architecture));
    words.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1"));
    words.addAll(List.of("-cp", String.join(":", classPath)));
    words.addAll(List.of("org.junit.platform.console.ConsoleLauncher", "execute"));
    words.addAll(List.of("--disable-banner", "--disable-ansi-colors", "--fail-if-no-tests"));
    words.add("--select-package=dev.offloadprof.devicetests");
    words.add("--include-classname=.*\\.(" + System.getProperty("test.classes", ".*Test") + ")");
    words.add(
        "--exclude-tag=containers | nvidia | cuda-toolkit | java-8"
            + (gpu.isPresent() ? " | no-gpu-runtime" : ""));
    return words;
  }
}
