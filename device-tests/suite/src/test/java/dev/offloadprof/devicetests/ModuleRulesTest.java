package dev.offloadprof.devicetests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;

/** The rules of docs/architecture.md, held against the compiled modules. */
class ModuleRulesTest {
  private static final List<String> LAYERS =
      List.of(
          "formats",
          "instrument",
          "runtime-api",
          "hip-bindings",
          "cuda-bindings",
          "native-stubs",
          "panama-glue",
          "tools",
          "examples",
          "device-tests");

  /** Each may depend only on those before it. */
  private static final List<String> LIBRARIES =
      List.of(
          "formats/profile",
          "formats/code-object",
          "instrument/ptx",
          "runtime-api",
          "hip-bindings",
          "cuda-bindings",
          "instrument/clang",
          "native-stubs/hooks",
          "panama-glue",
          "tools/report");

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
  void noModuleOfTheBuildDependsOnAFolderAboveItsOwn() throws Exception {
    Map<String, String> folders = new HashMap<>();
    for (String folder : texts("", "/project/modules/module")) {
      folders.put(texts(folder, "/project/artifactId").getFirst(), folder);
    }
    assertThat(folders).hasSizeGreaterThan(LIBRARIES.size());

    for (String folder : folders.values()) {
      String shipped =
          "/project/dependencies/dependency[groupId='dev.offloadprof' and not(scope='test')]/artifactId";
      for (String artifact : texts(folder, shipped)) {
        assertThat(layerOf(folders.get(artifact)))
            .as("%s needs %s", folder, artifact)
            .isLessThanOrEqualTo(layerOf(folder));
      }
    }
  }

  private static int layerOf(String folder) {
    assertThat(LAYERS).contains(Path.of(folder).getName(0).toString());
    return LAYERS.indexOf(Path.of(folder).getName(0).toString());
  }

  private static List<String> texts(String folder, String path) throws Exception {
    // Without namespaces, so that the paths need no prefixes.
    Document pom =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(Toolchain.inProject(folder).resolve("pom.xml").toFile());
    NodeList nodes =
        (NodeList)
            XPathFactory.newInstance().newXPath().evaluate(path, pom, XPathConstants.NODESET);
    return IntStream.range(0, nodes.getLength())
        .mapToObj(i -> nodes.item(i).getTextContent())
        .toList();
  }

  @Test
  void theRuntimeNeedsNoLibraryButSlf4j() {
    for (String folder : LIBRARIES.subList(0, LIBRARIES.indexOf("tools/report"))) {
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
            "dev.offloadprof.report",
            "dev.offloadprof.report.frontend");
  }

  @Test
  void onlyTheBridgeAndTheBindingsCallNativeCode() {
    for (String folder : LIBRARIES) {
      boolean mayCall = folder.endsWith("-bindings") || folder.equals("native-stubs/hooks");
      assertThat(mentioning(folder, "java/lang/foreign/Linker").isEmpty())
          .as(folder)
          .isNotEqualTo(mayCall);
    }
    for (String folder :
        List.of(
            "formats/profile",
            "formats/code-object",
            "instrument/ptx",
            "instrument/clang",
            "runtime-api")) {
      assertThat(mentioning(folder, "dev/offloadprof/nativelib/")).isEmpty();
    }
    assertThat(mentioning("tools/report", "dev/offloadprof/nativelib/"))
        .as("C++ names are demangled by the system's library")
        .isNotEmpty()
        .allMatch(file -> file.getFileName().toString().startsWith("Demangler"));
  }

  @Test
  void noPackagesDependOnEachOtherInACircle() {
    StringWriter listing = new StringWriter();
    PrintWriter out = new PrintWriter(listing);
    Stream<String> jars =
        Stream.of(App.JAR.toString(), classes("native-stubs/mock-gpu").resolve("dev").toString());
    Stream<String> options =
        Stream.of(
            "-verbose:package", "-filter:none", "--multi-release", "22", "--ignore-missing-deps");
    assertThat(
            ToolProvider.findFirst("jdeps")
                .orElseThrow()
                .run(out, out, Stream.concat(options, jars).toArray(String[]::new)))
        .isZero();

    Map<String, Set<String>> uses = new TreeMap<>();
    Pattern.compile("(dev\\.offloadprof\\S*) +-> (dev\\.offloadprof\\S*)")
        .matcher(listing.toString())
        .results()
        .filter(use -> !use.group(1).contains(".shaded") && !use.group(1).equals(use.group(2)))
        .forEach(
            use -> uses.computeIfAbsent(use.group(1), from -> new TreeSet<>()).add(use.group(2)));
    assertThat(uses).containsKeys("dev.offloadprof", "dev.offloadprof.mock", "dev.offloadprof.cli");

    // Peels off the packages that use none of those that are left. A circle stays.
    for (boolean peeled = true; peeled; ) {
      peeled = uses.values().removeIf(used -> used.stream().noneMatch(uses::containsKey));
    }
    assertThat(uses).isEmpty();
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
