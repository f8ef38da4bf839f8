package dev.offloadprof.format.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.format.AtomicFile;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.format.RawProfileReader;
import dev.offloadprof.format.RawProfileWriter;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Raw versions 8 and 9, indexed versions 10 and 11, and the choice of an indexed version. */
class OlderCompilersTest {
  private static final Path OF_CLANG_18 =
      Toolchain.inProject("formats/code-object/src/test/resources/clang18");

  /** Enough statements for the front end's hash to be a digest. */
  private static final String LARGE =
      """
      int main(int n, char **words) {
        int sum = 0;
        for (int i = 0; i < 30; i++) {
          if (i % 2 == 0 && i > n) sum++;
          else if (i == 7 || i >= 20) sum += 2;
          while (sum > 9) sum -= 3;
        }
        return sum < 0;
      }
      """;

  @TempDir Path folder;

  @Test
  void llvm17ReadsWhatWeWriteAndWeReadWhatItWrites() throws IOException {
    Path source = Toolchain.inProject("formats/profile/src/test/resources/programs/calls.c");
    Path newer = run(source, "-fprofile-generate");
    Path raw = rewrite(newer, 8);
    Path theirs = folder.resolve("theirs.profdata");
    profdata17("merge", "-o", theirs, raw);
    MergedProfile merged = Merges.merge(raw);
    Path ours =
        Merges.indexed(merged, merged.provenance().indexedVersion(), folder.resolve("ours"));

    String text = profdata17("merge", "--text", "-o", "-", theirs);
    assertThat(text).contains("decide", "IPVK_MemOPSize");
    assertThat(counts(Merges.merge(theirs))).isEqualTo(counts(Merges.merge(newer)));
    assertThat(textOf(merged)).isEqualTo(text);
    assertThat(textOf(Merges.merge(theirs))).isEqualTo(text);
    assertThat(profdata17("merge", "--text", "-o", "-", ours)).isEqualTo(text);
    assertThat(profdata17("show", "--detailed-summary", "--binary-ids", ours))
        .contains("Binary IDs")
        .isEqualTo(profdata17("show", "--detailed-summary", "--binary-ids", theirs));
  }

  @Test
  void theFilesOfLlvm18() throws IOException {
    Path raw = OF_CLANG_18.resolve("cpu.profraw");
    String text = Files.readString(OF_CLANG_18.resolve("cpu.proftext"));
    MergedProfile merged = Merges.merge(raw);

    assertThat(textOf(merged)).contains("Bitmap Byte Values").isEqualTo(text);
    assertThat(textOf(Merges.merge(OF_CLANG_18.resolve("cpu.profdata")))).isEqualTo(text);
    assertThat(textOf(Merges.merge(rewrite(raw, 9)))).isEqualTo(text);
    assertThat(rewrite(raw, 9)).hasSize(Files.size(raw));
    assertThat(merged.provenance().indexedVersion()).isEqualTo(11);
    // LLVM 22 still reads version 11.
    Path ours = Merges.indexed(merged, 11, folder.resolve("ours"));
    assertThat(
            Command.of(Toolchain.llvm22("llvm-profdata"), "merge", "--text", "-o", "-", ours)
                .succeed()
                .out())
        .isEqualTo(text);

    List<String> warnings = new ArrayList<>();
    AtomicFile.write(ours, out -> IndexedProfileWriter.write(merged, 10, out, warnings::add));
    assertThat(warnings).singleElement().asString().startsWith("MC/DC is left out");
    assertThat(profdata17("show", "--all-functions", ours)).contains("Function count: 10");
  }

  /** Raw v10 serves clang 19 to 22, and a snapshot that calls itself 22 may hash either way. */
  @ParameterizedTest
  @CsvSource({"20, '', 12", "22, '', 13", "20, 22, 12", "22, 22, 13"})
  void frontEndHashesTellTheIndexedVersion(int release, String statedMajor, int expected)
      throws IOException {
    Path clang = release == 22 ? Toolchain.llvm22("clang") : Toolchain.llvm(release, "clang");
    Path large = Files.writeString(folder.resolve("large.c"), LARGE);
    Path small = Files.writeString(folder.resolve("small.c"), "int main() {}");
    List<Path> raw = List.of(runFrontEnd(clang, small), runFrontEnd(clang, large));
    for (Path profile : statedMajor.isEmpty() ? List.<Path>of() : raw) {
      Files.writeString(
          ProfileInfo.pathFor(profile),
          "offloadprof-info 1\ncompiler-major " + statedMajor + "\nindexed-version 12\n");
    }
    MergedProfile merged =
        new ProfileMerger(_ -> {}).merge(Merges.inputs(raw.toArray(Path[]::new)));
    int version = merged.provenance().indexedVersion();

    assertThat(version).isEqualTo(expected);
    assertThat(
            Command.of(clang, "-Werror", "-S", "-emit-llvm", "-o", "-", large)
                .with("-fprofile-use=" + Merges.indexed(merged, version, folder.resolve("ours")))
                .succeed()
                .out())
        .contains("branch_weights");
  }

  /** clang 20 and 22 have the same raw version, so the runtime of 22 serves both. */
  private Path runFrontEnd(Path clang, Path source) {
    Path object = Path.of(source + ".o");
    Command.of(clang, "-fprofile-instr-generate", "-c", source, "-o", object).succeed();
    return run(object, "-fprofile-instr-generate");
  }

  private Path run(Path input, String flag) {
    Path program = folder.resolve("program");
    Path raw = folder.resolve(input.getFileName() + ".profraw");
    Command.of(Toolchain.llvm22("clang"), flag, "-Wl,--build-id", input, "-o", program).succeed();
    Command.of(program, 3).env("LLVM_PROFILE_FILE", raw).succeed();
    return raw;
  }

  private Path rewrite(Path file, int version) throws IOException {
    RawProfile old = RawProfileReader.read(file).getFirst();
    RawProfile profile =
        new RawProfile(
            version,
            old.flags(),
            old.functions(),
            old.names(),
            old.binaryId(),
            0,
            1,
            old.counters(),
            null,
            old.bitmap());
    Path output = folder.resolve("v" + version + ".profraw");
    AtomicFile.write(output, out -> RawProfileWriter.write(profile, out));
    return output;
  }

  private static List<String> counts(MergedProfile profile) {
    return profile.functions().stream()
        .map(function -> function.name() + Arrays.toString(function.counts()))
        .toList();
  }

  private static String profdata17(Object... arguments) {
    return Command.of(Toolchain.llvm(17, "llvm-profdata")).with(arguments).succeed().out();
  }

  private String textOf(MergedProfile profile) throws IOException {
    return Files.readString(Merges.text(profile, folder.resolve("ours.proftext")));
  }
}
