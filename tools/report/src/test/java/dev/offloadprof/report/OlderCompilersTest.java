package dev.offloadprof.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.codeobject.InstrumentedFunction;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.format.AtomicFile;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.format.RawProfileWriter;
import dev.offloadprof.format.merge.IndexedProfileWriter;
import dev.offloadprof.format.merge.ProfileInput;
import dev.offloadprof.format.merge.ProfileMerger;
import dev.offloadprof.testing.CodeObjectFixtures;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only the code of clang 17 and 18 brings to a report. */
class OlderCompilersTest {
  @TempDir Path folder;

  @Test
  void mcdcOfClang18IsThatOfItsLlvmCov() throws IOException {
    Path files = Toolchain.inProject("formats/code-object/src/test/resources/clang18");
    String json = Files.readString(files.resolve("llvm-cov.json"));
    CoverageReport report =
        Workspace.load(
            ReportRequest.of(files.resolve("cpu.profraw"))
                .withObjects(files.resolve("kernels.hsaco")));

    // A record ends with whether each condition is proven. The file's come before the function's.
    List<String> expected = new ArrayList<>();
    for (Matcher found = Pattern.compile("\\[((true|false),?)+]").matcher(json); found.find(); ) {
      expected.add(found.group().replace(",", ", "));
    }
    assertThat(expected).hasSize(6);
    assertThat(
            report.coverage().files().getFirst().functions().getFirst().truthTables().stream()
                .map(
                    table ->
                        table.conditions().stream()
                            .map(condition -> condition.isIndependent())
                            .toList()
                            .toString()))
        .containsExactlyElementsOf(expected.subList(0, 3));
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 20})
  void anImageOfSystemHeadersIsLeftOut(int release) throws IOException {
    Files.createDirectory(folder.resolve("system"));
    Files.writeString(
        folder.resolve("system/library.h"),
        "__attribute__((global)) void fill(int *x) { *x = 1; }");
    Path system = build(release, "system.hip", "#include <library.h>");
    Path own = build(release, "own.hip", "__attribute__((global)) void own(int *x) { *x = 2; }");
    Path profiles = Files.createDirectory(folder.resolve("profiles"));
    save(own, profiles);
    if (release == 17) {
      Path alone = save(system, profiles);
      assertThatThrownBy(() -> Workspace.load(ReportRequest.of(alone)))
          .hasMessageContainingAll("no coverage mapping", "system headers");
    }
    Path merged = folder.resolve("merged.profdata");
    AtomicFile.write(
        merged,
        out ->
            IndexedProfileWriter.write(
                new ProfileMerger(_ -> {}).merge(List.of(ProfileInput.of(profiles))),
                10,
                out,
                _ -> {}));

    for (ReportRequest request :
        List.of(
            ReportRequest.of(profiles),
            ReportRequest.of(profiles).withObjects(system),
            ReportRequest.of(profiles).withObjects(own, system),
            ReportRequest.of(merged).withObjects(own, system))) {
      assertThat(Workspace.render(ReportFormat.LCOV, request).lines())
          .filteredOn(line -> line.matches("(SF|FNDA):.*"))
          .containsExactly("SF:" + folder.resolve("own.hip"), "FNDA:5,_Z3ownPi");
    }
    Path stripped = CodeObjectFixtures.strip(folder.resolve("stripped"), own);
    assertThatThrownBy(() -> Workspace.load(ReportRequest.of(profiles).withObjects(stripped)))
        .hasMessageContaining(stripped + ": the code object has no coverage mapping");
  }

  private Path build(int release, String name, String text) throws IOException {
    return CodeObjectFixtures.withOlderClang(
        release,
        folder.resolve(name + ".hsaco"),
        "gfx90a",
        List.of(Files.writeString(folder.resolve(name), text)),
        "-isystem" + folder.resolve("system"),
        "-Xclang",
        "-fprofile-instrument=clang",
        "-Xclang",
        "-fcoverage-mapping");
  }

  /** Leaves what the runtime would, had the only function run five times. */
  private static Path save(Path object, Path profiles) throws IOException {
    CodeObject code = Images.read(object).codeObjects().getFirst();
    Instrumentation layout = code.instrumentation().orElseThrow();
    List<RawFunction> functions =
        layout.functions().stream().map(InstrumentedFunction::raw).toList();
    byte[] id = ByteBuffer.allocate(8).putLong(CodeObject.fingerprint(code.bytes())).array();
    RawProfile raw =
        new RawProfile(
            layout.rawVersion(),
            0,
            functions,
            layout.names(),
            id,
            0,
            1,
            new long[] {5},
            null,
            new byte[0]);
    Path profile = profiles.resolve(object.getFileName() + ".profraw");
    AtomicFile.write(profile, out -> RawProfileWriter.write(raw, out));
    Files.copy(object, profiles.resolve(object.getFileName()));
    Files.writeString(
        ProfileInfo.pathFor(profile), "offloadprof-info 1\ncode-object " + object.getFileName());
    return profile;
  }
}
