package dev.offloadprof.packaging;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JarContentsTest {
  private static final Path ALL = Artifacts.jar("offloadprof-all");
  private static final Pattern GLIBC = Pattern.compile("GLIBC_(2\\.(\\d+)|[A-Z_]+)");
  private static final String SHADED = "dev/offloadprof/shaded/";

  @Test
  void theAllInOneJarCannotClashWithAnApplication() throws IOException {
    assertThat(files(ALL))
        .filteredOn(name -> !name.matches("(META-INF/versions/22/)?dev/offloadprof/.*"))
        .filteredOn(name -> !name.startsWith("META-INF/services/dev.offloadprof."))
        .containsExactlyInAnyOrder(
            "META-INF/MANIFEST.MF", "META-INF/LICENSE", "META-INF/THIRD-PARTY.txt");
  }

  @Test
  void everyBundledLibraryHasItsLicence() throws IOException {
    List<String> bundled =
        files(ALL).stream()
            .filter(name -> name.startsWith(SHADED))
            .map(name -> name.substring(0, name.indexOf('/', SHADED.length())).replace('/', '.'))
            .distinct()
            .toList();

    assertThat(text(ALL, "META-INF/THIRD-PARTY.txt")).contains(bundled);
  }

  @Test
  void onlyTheFolderForJava22HasClassesThatJava17CannotLoad() throws IOException {
    int java17 = 61;
    List<Path> jars;
    try (Stream<Path> tree = Files.walk(Artifacts.REPOSITORY.resolve("dev/offloadprof"))) {
      jars = tree.filter(file -> file.toString().endsWith(".jar")).toList();
    }

    assertThat(jars)
        .contains(
            ALL,
            Artifacts.jar("offloadprof-hip-bindings"),
            Artifacts.jar("offloadprof-maven-plugin"));
    for (Path jar : jars) {
      try (ZipFile zip = new ZipFile(jar.toFile())) {
        for (ZipEntry entry : Collections.list(zip.entries())) {
          if (entry.getName().matches("(?!META-INF/versions/22/).*\\.class")) {
            assertThat((int) zip.getInputStream(entry).readNBytes(8)[7])
                .as("%s in %s", entry, jar)
                .isLessThanOrEqualTo(java17);
          }
        }
      }
    }
  }

  @Test
  void distHasTheJarOfThisBuild() {
    assertThat(Toolchain.inProject("dist/offloadprof.jar")).hasSameBinaryContentAs(ALL);
  }

  @ParameterizedTest
  @ValueSource(strings = {"offloadprof-all", "offloadprof-native-stubs", "offloadprof-mock-gpu"})
  void nativePartsNeedAtMostGlibc228(String artifact) throws IOException {
    Path jar = Artifacts.jar(artifact);
    StringBuilder binaries = new StringBuilder();
    for (String name : files(jar)) {
      String contents = name.endsWith(".class") ? "" : text(jar, name);
      binaries.append(contents.startsWith("\177ELF") ? contents : "");
    }

    assertThat(GLIBC.matcher(binaries).results())
        .isNotEmpty()
        .filteredOn(need -> need.group(2) == null || Integer.parseInt(need.group(2)) > 28)
        .map(need -> need.group())
        .isEmpty();
  }

  private static List<String> files(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return Collections.list(zip.entries()).stream()
          .filter(entry -> !entry.isDirectory())
          .map(ZipEntry::getName)
          .toList();
    }
  }

  private static String text(Path jar, String name) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile());
        InputStream in = zip.getInputStream(zip.getEntry(name))) {
      return new String(in.readAllBytes(), ISO_8859_1);
    }
  }
}
