package dev.offloadprof.format.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Llvm23;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Profiles of real programs, merged by us and by LLVM. */
class HostProgramTest {
  private static final String VTABLES = "-fprofile-generate -mllvm -enable-vtable-value-profiling";
  private static final String MCDC = "-fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc";
  private static final Path CLANG_22 = Toolchain.llvm22("clang");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "calls.c, -fprofile-generate, ** External Symbol **:10",
    "calls.c, " + MCDC + ", Bitmap Byte Values",
    "calls.c, -fprofile-generate -mllvm -pgo-block-coverage, :single_byte_coverage",
    "calls.c, -fprofile-generate -mllvm -pgo-instrument-loop-entries, :instrument_loop_entries",
    "calls.c, -fprofile-generate -mllvm -pgo-instrument-entry, :entry_first",
    "shapes.cpp, " + VTABLES + ", _ZTV6Square:20",
    "shapes.cpp, " + MCDC + ", größer",
    "shapes.cpp, -fprofile-instr-generate -mllvm -enable-single-byte-coverage, :single_byte",
  })
  void agreesWithLlvm22(String program, String flags, String expected) throws IOException {
    List<Path> raw = run(CLANG_22, program, flags);
    MergedProfile merged = Merges.merge(raw);
    Path ours = Merges.indexed(merged, 13, file("ours.profdata"));
    Path theirs = merge22(file("theirs.profdata"), raw);

    String text = text22(theirs);
    assertThat(text).contains(expected);
    assertThat(text22(ours)).isEqualTo(text);
    assertThat(Merges.head(ours, 1)).isDeepEqualTo(Merges.head(theirs, 1));
    assertThat(profdata("show", "--binary-ids", ours))
        .contains("Binary IDs")
        .isEqualTo(profdata("show", "--binary-ids", theirs));
    assertThat(textOf(merged)).isEqualTo(text);
    assertThat(textOf(Merges.merge(theirs))).isEqualTo(text);
    assertThat(textOf(Merges.merge(Files.writeString(file("theirs.proftext"), text))))
        .isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({
    "calls.c, -fprofile-generate, IPVK_MemOPSize",
    "calls.c, " + MCDC + ", Bitmap Byte Values",
    "shapes.cpp, -fprofile-generate, _ZNK6Square4areaEi:20",
    "shapes.cpp, -fprofile-generate -mllvm -pgo-function-entry-coverage, :single_byte_coverage",
  })
  void agreesWithLlvm23(String program, String flags, String expected) throws IOException {
    List<Path> raw = run(Toolchain.clang23(), program, flags);
    MergedProfile merged = Merges.merge(raw);
    Path ours = Merges.indexed(merged, merged.provenance().indexedVersion(), file("ours.profdata"));
    Path theirs = Llvm23.merge(file("theirs.profdata"), raw);
    Path again = Merges.indexed(Merges.merge(theirs), 14, file("again.profdata"));

    assertThat(merged.hasUniformity()).isFalse();
    for (Path file : List.of(ours, again)) {
      assertThat(Llvm23.read(file)).containsExactlyInAnyOrderElementsOf(Llvm23.read(theirs));
      assertThat(Llvm23.text(List.of(file))).contains(expected).isEqualTo(Llvm23.text(raw));
      assertThat(Merges.head(file, 1)).isDeepEqualTo(Merges.head(theirs, 1));
    }
  }

  @Test
  void weightsAndSparsenessAgreeWithLlvm22() throws IOException {
    List<Path> raw = run(CLANG_22, "calls.c", "-fprofile-generate -fno-inline").subList(0, 2);
    MergedProfile merged =
        new ProfileMerger(_ -> {})
            .merge(List.of(new ProfileInput(raw.get(0), 3), new ProfileInput(raw.get(1), 1000)))
            .sparse();
    Path theirs =
        merge22(
            file("theirs.profdata"),
            List.of(
                "--sparse",
                "--weighted-input=3," + raw.get(0),
                "--weighted-input=1000," + raw.get(1)));

    assertThat(textOf(merged)).doesNotContain("never").isEqualTo(text22(theirs));
    assertThat(Merges.head(Merges.indexed(merged, 13, file("ours.profdata")), 1))
        .isDeepEqualTo(Merges.head(theirs, 1));
  }

  @Test
  void contextSensitiveProfileAddsToTheFirstOne() throws IOException {
    Path first =
        Merges.indexed(
            Merges.merge(run(CLANG_22, "calls.c", "-fprofile-generate")),
            13,
            file("first.profdata"));
    List<Path> inputs = run(CLANG_22, "calls.c", "-fcs-profile-generate -fprofile-use=" + first);
    inputs.add(first);
    Path ours = Merges.indexed(Merges.merge(inputs), 13, file("ours.profdata"));
    Path theirs = merge22(file("theirs.profdata"), inputs);

    assertThat(text22(ours)).contains(":csir").isEqualTo(text22(theirs));
    assertThat(Merges.head(ours, 2)).isDeepEqualTo(Merges.head(theirs, 2));
    assertThat(textOf(Merges.merge(theirs))).isEqualTo(text22(theirs));
  }

  @ParameterizedTest
  @CsvSource({
    "22, -fprofile-generate, 12",
    "22, -fprofile-generate, 13",
    "22, -fprofile-instr-generate, 13",
    "23, -fprofile-generate, 13",
    "23, -fprofile-generate, 14",
    "23, -fprofile-instr-generate, 14",
  })
  void clangUsesOurProfile(int major, String flags, int version) throws IOException {
    Path clang = major == 22 ? CLANG_22 : Toolchain.clang23();
    Path profile =
        Merges.indexed(Merges.merge(run(clang, "calls.c", flags)), version, file("ours.profdata"));

    String ir =
        Command.of(clang, "-O1", "-Werror", "-S", "-emit-llvm", "-o", "-", source("calls.c"))
            .with("-fprofile-use=" + profile)
            .succeed()
            .out();
    // decide() runs 7 times for each of 2 + 5 + 3.
    assertThat(ir).contains("!\"function_entry_count\", i64 70}", "branch_weights");
  }

  @Test
  void temporalProfileIsRefusedByName() {
    List<Path> raw = run(CLANG_22, "calls.c", "-fprofile-generate -ftemporal-profile");

    for (Path file : List.of(raw.getFirst(), merge22(file("theirs.profdata"), raw))) {
      assertThatThrownBy(() -> Merges.merge(file))
          .hasMessageStartingWith(file + ": holds temporal profile traces");
    }
  }

  private List<Path> run(Path clang, String program, String flags) {
    Path executable = file("program");
    Command.of(clang, "-O1", "-Wl,--build-id", source(program), "-o", executable)
        .with(program.endsWith(".cpp") ? List.of("-fno-rtti", "-fno-exceptions") : List.of())
        .with(List.of(flags.split(" ")))
        .succeed();
    List<Path> profiles = new ArrayList<>();
    for (int argument : new int[] {2, 5, 3}) {
      profiles.add(file(argument + ".profraw"));
      Command.of(executable, argument).env("LLVM_PROFILE_FILE", profiles.getLast()).succeed();
    }
    return profiles;
  }

  private static Path source(String program) {
    return Toolchain.inProject("formats/profile/src/test/resources/programs/" + program);
  }

  private static Path merge22(Path output, List<?> arguments) {
    profdata("merge", "--keep-vtable-symbols", "-o", output, arguments);
    return output;
  }

  private static String text22(Path profile) {
    return profdata("merge", "--keep-vtable-symbols", "--text", "-o", "-", profile);
  }

  private static String profdata(Object... arguments) {
    return Command.of(Toolchain.llvm22("llvm-profdata")).with(arguments).succeed().out();
  }

  private String textOf(MergedProfile profile) throws IOException {
    return Files.readString(Merges.text(profile, file("ours.proftext")));
  }

  private Path file(String name) {
    return folder.resolve(name);
  }
}
