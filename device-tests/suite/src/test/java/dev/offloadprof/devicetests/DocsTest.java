package dev.offloadprof.devicetests;

import static dev.offloadprof.examples.CpuCounts.collatz;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.examples.Gpu;
import dev.offloadprof.internal.settings.Setting;
import dev.offloadprof.mock.HostCopy;
import dev.offloadprof.mock.MockRuntimes;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of the README and the docs as they are written, on the mock. */
class DocsTest {
  @TempDir Path folder;

  @Test
  void theReadmesCommandsEndInAReport() throws IOException {
    Outcome outcome = runShell(blocks("README.md", "sh").get(1));

    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
    assertThat(folder.resolve("report/index.html")).content().contains("collatz");
  }

  @Test
  void theCoveragePagesCommandsEndInAReportAndAGate() throws IOException {
    List<String> blocks = blocks("docs/coverage.md", "sh");

    Outcome outcome = runShell(blocks.get(0) + blocks.get(1));

    assertThat(folder.resolve("report/index.html")).exists();
    assertThat(outcome.result().out()).contains("100.0%");
  }

  @Test
  void theFirstPageForAmdEndsInAReport() throws IOException {
    runShell(blocks("docs/amd.md", "sh").getFirst());

    assertThat(folder.resolve("report/index.html")).content().contains("collatz");
  }

  @Test
  void theFirstPageForCiEndsInCoberturaAndAGate() throws IOException {
    Outcome outcome = runShell(blocks("docs/ci.md", "sh").getFirst());

    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
    assertThat(folder.resolve("coverage.xml")).content().contains("kernels.hip");
  }

  @Test
  void thePgoLoopEndsInAKernelThatDoesNotCount() throws IOException {
    Outcome outcome = runShell(blocks("docs/pgo.md", "sh").getFirst());

    assertThat(outcome.counts("saxpy")).contains(100L);
    assertThat(outcome.result().err()).doesNotContain("warning:");
    assertThat(folder.resolve("kernels.ptx"))
        .content()
        .contains("collatz")
        .doesNotContain("__profc");
  }

  @Test
  void theCompilePagesCommandsBuildForBothVendors() throws IOException {
    runShell(blocks("docs/compile.md", "sh").getFirst());

    assertThat(folder.resolve("kernels.hsaco")).isNotEmptyFile();
    assertThat(folder.resolve("kernels.ptx"))
        .content()
        .contains(".entry collatz", "_packed_counters_");
  }

  @Test
  void theJavaExamplesCount() throws IOException {
    String methods =
        blocks("docs/usage.md", "java").stream()
            .map("{\n%s}\n"::formatted)
            .collect(Collectors.joining());
    Path source =
        Files.writeString(
            folder.resolve("Example.java"),
            """
            import dev.offloadprof.*;
            import dev.offloadprof.examples.Gpu;

            void main(String[] arguments) throws Exception {
              OffloadProfiler.register();
              Gpu gpu = Gpu.hip().orElseThrow();
              byte[] image = Files.readAllBytes(Path.of(arguments[0]));
              long module = gpu.loadModule(image);
              Runnable work = () -> {
                gpu.launch(module, "collatz", 100, gpu.allocate(400), 100);
                gpu.synchronize();
              };
              %s
            }
            """
                .formatted(methods));

    Command.Result result =
        Command.of(Toolchain.java(), "-cp", System.getProperty("java.class.path"))
            .with(source, Kernels.coverage("gfx1100"))
            .env("LD_LIBRARY_PATH", TestGpu.mock().folder())
            .in(folder)
            .succeed();

    assertThat(result.out()).isEqualTo(collatz(100) + "\n");
    assertThat(new Outcome(folder.resolve("request"), result).counts("collatz"))
        .isEqualTo(collatz(100));
  }

  @Test
  void theOptionsPageHasEveryOptionWithItsDefault() throws IOException {
    String page = Files.readString(Toolchain.inProject("docs/options.md"));

    for (Setting setting : Setting.values()) {
      String fallback = setting.fallback().isEmpty() ? "" : " `" + setting.fallback() + "`";
      assertThat(page).contains("| `" + setting.key() + "` |" + fallback + " |");
    }
  }

  @Test
  void linksLeadSomewhere() throws IOException {
    List<Path> pages =
        new ArrayList<>(
            List.of(Toolchain.inProject("README.md"), Toolchain.inProject("CONTRIBUTING.md")));
    try (Stream<Path> docs = Files.list(Toolchain.inProject("docs"))) {
      docs.filter(Files::isRegularFile).forEach(pages::add);
    }
    for (Path page : pages) {
      for (String link : matches("]\\((?!https?:)([^)]+)\\)", Files.readString(page))) {
        String[] parts = link.split("#", -1);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        assertThat(target).as("%s in %s", link, page).exists();
        if (parts.length > 1) {
          assertThat(matches("(?m)^#+ (.*)", Files.readString(target)))
              .as("%s in %s", link, page)
              .anyMatch(
                  heading ->
                      heading
                          .replaceAll("[^\\w -]", "")
                          .replace(' ', '-')
                          .equalsIgnoreCase(parts[1]));
        }
      }
    }
  }

  private static List<String> blocks(String page, String language) throws IOException {
    return matches(
        "(?s)```" + language + "\n(.*?)```", Files.readString(Toolchain.inProject(page)));
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }

  /** Runs commands in a folder with what the pages take for granted. */
  private Outcome runShell(String commands) throws IOException {
    Files.copy(Kernels.SOURCE, folder.resolve("kernels.hip"));
    Files.copy(Kernels.SOURCE, folder.resolve("kernels.cu"));
    Files.copy(App.JAR, folder.resolve("offloadprof.jar"));
    Manifest manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.put(Attributes.Name.MAIN_CLASS, Application.class.getName());
    attributes.put(
        Attributes.Name.CLASS_PATH,
        Arrays.stream(System.getProperty("java.class.path").split(":"))
            .map(entry -> Path.of(entry).toUri().toString())
            .collect(Collectors.joining(" ")));
    new JarOutputStream(Files.newOutputStream(folder.resolve("app.jar")), manifest).close();
    String alias = "offloadprof() { java -XX:TieredStopAtLevel=1 -jar offloadprof.jar \"$@\"; }\n";
    return new Outcome(
        folder,
        Command.of("/bin/sh", "-ec", alias + commands)
            .env("LD_LIBRARY_PATH", MockRuntimes.unpack(folder.resolve("mock")).folder())
            .in(folder)
            .succeed());
  }

  /** The pages' app.jar. It first makes the copy of its kernels that the mock needs. */
  public static final class Application {
    private Application() {}

    public static void main(String[] arguments) throws IOException {
      boolean hip = Files.exists(Path.of("kernels.hsaco"));
      Path image = Path.of(hip ? "kernels.hsaco" : "kernels.ptx");
      CompileRequest request =
          hip
              ? CompileRequest.of(Path.of("kernels.hip"), Mode.COVERAGE, "gfx1100")
              : CompileRequest.of(Path.of("kernels.cu"), Mode.PGO, "sm_90");
      HostCopy.build(
          MockRuntimes.unpack(Path.of("mock").toAbsolutePath()),
          image,
          List.of(KernelCompiler.find().instrumentedIr(request)));

      Gpu gpu = (hip ? Gpu.hip() : Gpu.cuda()).orElseThrow();
      new Session.Loaded(gpu, gpu.loadModule(Files.readAllBytes(image)), null)
          .run("collatz", 100)
          .run("saxpy", 100)
          .run("mandel", 100, 10)
          .run("search", 100);
    }
  }
}
