package dev.offloadprof.devicetests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules of docs/architecture.md, held against the compiled modules. */
class ModuleRulesTest {
  /** Each may depend only on those before it. */
  private static final List<String> LIBRARIES =
      List.of(
          "profile-format",
          "code-object",
          "instrument/ptx",
          "runtime-api",
          "hip-bindings",
          "cuda-bindings",
          "device-runtime",
          "native-stubs",
          "panama-glue",
          "report");

  @Test
  void dependenciesPointOneWay() {
    List<String> names = LIBRARIES.stream().map(folder -> descriptor(folder).name()).toList();

    for (int i = 0; i < LIBRARIES.size(); i++) {
      assertThat(descriptor(LIBRARIES.get(i)).requires())
          .extracting(ModuleDescriptor.Requires::name)
          .filteredOn(name -> name.startsWith("dev.offloadprof"))
          .as(LIBRARIES.get(i))
          .isSubsetOf(names.subList(0, i));
    }
  }

  @Test
  void theRuntimeNeedsNoLibraryButSlf4j() {
    for (String folder : LIBRARIES.subList(0, LIBRARIES.indexOf("report"))) {
      assertThat(descriptor(folder).requires())
          .extracting(ModuleDescriptor.Requires::name)
          .as(folder)
          .allMatch(
              name -> name.matches("(java|jdk|dev\\.offloadprof)\\b.*|org\\.(slf4j|jspecify)"));
    }
  }

  @Test
  void onlyThePromisedPackagesAreOpenToApplications() {
    assertThat(LIBRARIES.stream().flatMap(folder -> descriptor(folder).exports().stream()))
        .filteredOn(export -> !export.isQualified())
        .extracting(ModuleDescriptor.Exports::source)
        .containsExactlyInAnyOrder(
            "dev.offloadprof",
            "dev.offloadprof.compiler",
            "dev.offloadprof.format",
            "dev.offloadprof.format.merge",
            "dev.offloadprof.report");
  }

  @Test
  void onlyTheBackEndsCallNativeCode() {
    for (String folder : List.of("profile-format", "runtime-api", "device-runtime")) {
      assertThat(mentioning(folder, "java/lang/foreign/Linker")).isEmpty();
    }
    assertThat(mentioning("native-stubs", "java/lang/foreign/Linker")).isNotEmpty();
  }

  @Test
  void theProductHasNoBranchForTheMock() {
    for (String folder : LIBRARIES) {
      for (String trace : List.of("dev/offloadprof/mock", "mock_gpu", "MOCK_GPU", "Mock ")) {
        assertThat(mentioning(folder, trace)).isEmpty();
      }
    }
  }

  private static Path classes(String folder) {
    return Toolchain.inProject(folder + "/target/classes");
  }

  private static ModuleDescriptor descriptor(String folder) {
    return ModuleFinder.of(classes(folder)).findAll().iterator().next().descriptor();
  }

  private static List<Path> mentioning(String folder, String text) {
    try (Stream<Path> files = Files.walk(classes(folder))) {
      return files.filter(Files::isRegularFile).filter(file -> read(file).contains(text)).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file, ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
