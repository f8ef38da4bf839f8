package dev.offloadprof.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever a code object calls its source files, a report writes nothing but its own output. */
class OddPathsTest {
  /** Holds the outputs, and everything that the paths lead to from there. */
  private static Path world;

  private static Path reports;
  private static List<String> paths;
  private static Path program;
  private static Path profile;

  @BeforeAll
  static void build(@TempDir Path sources, @TempDir Path folder) throws IOException {
    world = folder.toRealPath();
    reports = Files.createDirectories(world.resolve("a/b/c/reports"));
    Files.writeString(world.resolve("mine.c"), "mine");
    Files.writeString(world.resolve("a/b/c/mine.c"), "mine");
    Files.createSymbolicLink(world.resolve("link.c"), world.resolve("mine.c"));
    Files.createSymbolicLink(world.resolve("dangling.c"), world.resolve("absent.c"));
    Files.createSymbolicLink(world.resolve("loop"), world.resolve("loop"));
    Files.createSymbolicLink(reports.resolve("up"), world);
    paths =
        List.of(
            "../mine.c",
            "../../../new/new.c",
            "..",
            "up/mine.c",
            "..\\..\\new.c",
            "C:\\new.c",
            world + "/mine.c",
            world + "/new.c",
            world + "/a/b/../../new.c",
            world + "/a/",
            world + "/link.c",
            world + "/dangling.c",
            world + "/loop/new.c",
            "index.html",
            "other/INDEX.HTML",
            ".offloadprof-files",
            "%2e%2e%2fnew.c#?",
            "new\nend_of_record\nSF:new.c",
            "--> ]]> <a> \" \033[2J",
            "é€\uD83D\uDE00\u202E.c",
            "x".repeat(5000) + "1.c",
            "x".repeat(5000) + "2.c",
            "d/".repeat(20_000) + "new.c");

    Workspace work = Workspace.in(sources);
    List<Object> arguments = new ArrayList<>(List.of("-fcoverage-compilation-dir=."));
    StringBuilder all = new StringBuilder();
    for (int i = 0; i < paths.size(); i++) {
      String function = i == 0 ? "main" : "f" + i;
      Path part =
          Files.writeString(work.path(i + ".inc"), "int " + function + "(void) { return 0; }\n");
      all.append("#include \"").append(part).append("\"\n");
      arguments.add("-fcoverage-prefix-map=" + part + "=" + paths.get(i));
    }
    arguments.add(Files.writeString(work.path("all.c"), all));
    program = work.host("odd", arguments.toArray());
    profile = work.run(program, "odd.profraw");
  }

  private static CoverageReport report(String... sourceRoots) throws IOException {
    return Workspace.load(
        new ReportRequest(
            List.of(profile), List.of(program), List.of(sourceRoots), List.of(), true));
  }

  private static Map<Path, String> everythingBut(Path output) throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    try (Stream<Path> files = Files.walk(world)) {
      for (Path file : files.filter(file -> !file.startsWith(output)).toList()) {
        contents.put(
            file,
            Files.isRegularFile(file, NOFOLLOW_LINKS)
                ? Files.readString(file, ISO_8859_1)
                : Files.isSymbolicLink(file) ? "link to " + Files.readSymbolicLink(file) : "");
      }
    }
    return contents;
  }

  @ParameterizedTest
  @EnumSource
  void nothingElseIsWritten(ReportFormat format) throws IOException {
    Path output = reports.resolve(format.name());
    Map<Path, String> before = everythingBut(output);

    // Relative paths start at the source root. Each report replaces the one before.
    report().write(format, output);
    report(reports.toString()).write(format, output);
    report("=" + output).write(format, output);

    assertThat(everythingBut(output)).isEqualTo(before);
  }

  @Test
  void eachFileKeepsAnEntryOfItsOwn(@TempDir Path folder) throws Exception {
    CoverageReport report = report();
    int files = paths.size() - 1; // link.c is mine.c.

    Path index = report.write(ReportFormat.HTML, folder.resolve("html"));
    assertThat(index.getParent().toFile().list((_, name) -> name.startsWith("source")))
        .hasSize(files)
        .allMatch(name -> name.matches("[\\w.-]{1,100}"))
        .allMatch(name -> Files.isRegularFile(index.resolveSibling(name), NOFOLLOW_LINKS));
    assertThat(Files.readAllLines(report.write(ReportFormat.LCOV, folder.resolve("lcov"))))
        .filteredOn(line -> line.startsWith("SF:"))
        .hasSize(files)
        .contains("SF:../../../new/new.c", "SF:" + world + "/a/b/../../new.c");
    Path xml = report.write(ReportFormat.COBERTURA, folder.resolve("xml"));
    assertThat(
            DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(xml.toFile())
                .getElementsByTagName("class")
                .getLength())
        .isEqualTo(files);
    assertThat(report.write(ReportFormat.TEXT, folder.resolve("text")))
        .content()
        .doesNotContain("\033", "\nSF:");
  }

  @Test
  void linksInTheFolderAreNotWrittenThrough() throws IOException {
    Path output = reports.resolve("linked");
    report().write(ReportFormat.HTML, output);
    for (String name : List.of("index.html", "source-mine.c.html", "source-dangling.c.html")) {
      Files.delete(output.resolve(name));
      Files.createSymbolicLink(
          output.resolve(name), world.resolve(name.contains("dangling") ? "absent.c" : "mine.c"));
    }
    Map<Path, String> before = everythingBut(output);

    report().write(ReportFormat.HTML, output);
    assertThat(Files.isSymbolicLink(output.resolve("index.html"))).isFalse();

    // With this list, the folder's files are nobody's that we know.
    Files.delete(output.resolve(".offloadprof-files"));
    Files.createSymbolicLink(output.resolve(".offloadprof-files"), world.resolve("mine.c"));
    assertThatThrownBy(() -> report().write(ReportFormat.HTML, output))
        .hasMessageContaining("is not part of an earlier report");
    assertThat(everythingBut(output)).isEqualTo(before);
  }
}
