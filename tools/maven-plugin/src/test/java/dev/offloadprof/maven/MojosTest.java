package dev.offloadprof.maven;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchIOException;

import dev.offloadprof.report.CoverageReport;
import dev.offloadprof.report.ReportRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What needs no Maven to run. The goals are tested in tools/packaging/tests. */
class MojosTest {
  @TempDir Path folder;

  @Test
  void sourcesAreFoundBehindLinks() throws IOException {
    Path shared = Files.createDirectory(folder.resolve("shared"));
    Files.createFile(shared.resolve("a.cu"));
    Path kernels = Files.createDirectory(folder.resolve("kernels"));
    Path own = Files.createFile(kernels.resolve("b.cpp"));
    Files.createFile(kernels.resolve("b.hpp"));
    Path link = Files.createSymbolicLink(kernels.resolve("linked"), shared);

    assertThat(CompileMojo.sourceFiles(List.of(kernels.toFile())))
        .containsExactly(own, link.resolve("a.cu"));
    assertThat(CompileMojo.sourceFiles(List.of(link.toFile(), shared.toFile())))
        .containsExactly(link.resolve("a.cu"));
  }

  @Test
  void aRemedyNamesASettingOfThePom() throws IOException {
    Path profile = Files.writeString(folder.resolve("a.proftext"), "f\n1\n1\n5\n");

    IOException failure =
        catchIOException(
            () ->
                CoverageReport.load(
                    ReportRequest.of(profile),
                    _ -> {},
                    (_, _, _) -> {},
                    CoverageMojo.OPTION_NAMES));

    assertThat(failure.getMessage()).endsWith("with <objects>.");
  }
}
