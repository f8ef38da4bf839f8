package dev.offloadprof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.report.ReportFormat;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class ReportAndCheckTest {
  @TempDir private static Path folder;
  private static Path program;
  private static Path profile;

  /** 4 of its 5 lines run, and 1 of the 2 sides of its branch. */
  @BeforeAll
  static void runProgram() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("main.c"),
            """
            int main(int count, char **arguments) {
              if (count > 1)
                return 1;
              return 0;
            }
            """);
    program = folder.resolve("program");
    profile = folder.resolve("run.profraw");
    Command.of(Toolchain.llvm22("clang"), "-fprofile-instr-generate", "-fcoverage-mapping")
        .with(source, "-o", program)
        .succeed();
    Command.of(program).env("LLVM_PROFILE_FILE", profile).succeed();
  }

  private static Command.Result run(Object... words) {
    return Offloadprof.run(
        Stream.concat(Stream.of(words), Stream.of("--object", program, profile)).toArray());
  }

  private static void assertBadInput(Command.Result result, Object cause) {
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains(cause.toString()).doesNotContain("Exception", "\tat ");
  }

  @Test
  void reportEndsWithThePageToOpen() {
    Path index = folder.resolve("html/index.html");
    assertThat(run("report", "-o", folder.resolve("html")))
        .isEqualTo(
            new Command.Result(
                0, "Lines 80.0% (4 of 5), branches 50.0% (1 of 2)\nWrote " + index + "\n", ""));
    assertThat(index).exists();
  }

  @Test
  void eachStageOfALongReportDrawsABar() throws IOException {
    StringWriter screen = new StringWriter();
    PrintWriter err = new PrintWriter(screen);
    AtomicLong nanos = new AtomicLong();
    Path second = Files.copy(profile, folder.resolve("second.profraw"));
    ReportInputs inputs =
        CommandLine.populateCommand(
            new ReportInputs(), profile.toString(), second.toString(), "--object=" + program);

    try (ProgressBar bar = new ProgressBar(err, () -> nanos.addAndGet(1_000_000_000))) {
      inputs.load(new Terminal(err), bar, false).write(ReportFormat.HTML, folder.resolve("slow"));
    }

    assertThat(screen.toString())
        .containsSubsequence("Reading profiles [", "] 1/2", "Writing pages [", "] 1/2")
        .endsWith("\r\033[K");
  }

  @Test
  void otherFormatsGoToStandardOutput() {
    assertThat(run("report", "--format", "text").out()).containsPattern("main.c +4/5 +80.0%");
    String lcov =
        Offloadprof.forked("report", "--format=lcov", "--object", program, profile).succeed().out();
    assertThat(lcov).startsWith("SF:").contains("DA:3,0\n").endsWith("end_of_record\n");
  }

  @Test
  void severalFormatsGoIntoAFolder() {
    Path all = folder.resolve("all");
    assertThat(run("report", "--format", "sonar,lcov-mcdc", "--format=markdown", "-o", all).out())
        .endsWith(
            "Wrote %1$s/summary.md\nWrote %1$s/sonar.xml\nWrote %1$s/lcov-mcdc.info\n"
                .formatted(all));
    assertThat(all.resolve("html")).doesNotExist();
    assertBadInput(run("report", "--format", "lcov,sonar"), "several formats need a folder");
    assertBadInput(run("report", "--format", "lcov,pdf"), "'pdf' is none of html, lcov");
  }

  @Test
  void aDiffComesFromAFileOrAPipe() throws IOException {
    Path diff =
        Files.writeString(
            folder.resolve("change.diff"),
            "--- a/main.c\n+++ b/main.c\n@@ -1,0 +2,2 @@\n+  if (count > 1)\n+    return 1;\n");
    Path source = folder.resolve("main.c");
    Command.Result expected =
        new Command.Result(
            1,
            "Lines in the diff: 50.0% (1 of 2)\nNot run: " + source + ": 3\n",
            "check failed: " + source + ": Lines: 50.0% (1 of 2) is below the minimum of 80%\n");

    assertThat(run("check", "--min-line", 80, "--each-file", "--diff", diff)).isEqualTo(expected);
    assertThat(
            Offloadprof.inShell(
                    "cat change.diff | \"$@\" check --min-line 80 --each-file --diff - --object program run.profraw")
                .in(folder)
                .run())
        .isEqualTo(expected);
    assertThat(run("report", "--format", "text", "--diff", diff).out()).contains("1/2");
    assertBadInput(run("check", "--min-line", 80, "--diff", folder.resolve("no.diff")), "no.diff");
  }

  @Test
  void badInputLeavesTheOutput() throws IOException {
    Path output = Files.writeString(folder.resolve("old.info"), "old");
    Path foreign = Files.writeString(folder.resolve("foreign.profraw"), "GIF89a\0\1");
    assertBadInput(run("report", "--format", "lcov", "-o", output, foreign), foreign);
    assertThat(output).hasContent("old");
    assertBadInput(run("report"), "-o");
    assertBadInput(run("report", "--format", "text", "--exclude", "("), "--exclude");
  }

  @Test
  void likelyMistakesAreExplained() throws IOException {
    Path sideFile = Files.writeString(folder.resolve("other.profraw.info"), "device mock\n");
    assertBadInput(run("check", "--min-line", 1, sideFile), "Name only the profile, or its folder");
    assertBadInput(run("check", "--min-line", 1, program), "code objects with --object");
    assertBadInput(run("check", "--min-line", "most"), "'most' is not a percentage");
    assertThat(run("check", "--min-line", "81%").exitCode()).isOne();
    assertThat(run("check", "--min-line", 0.9).err()).contains("only 0.9%", "write 80, not 0.8");
    assertThat(run("report", "-o", folder.resolve("coverage.xml")).err()).contains("--format");
  }

  @Test
  void aSourceThatTheLocaleCannotSpellIsNotCalledMissing() {
    Path renamed = folder.resolve("renamed");
    Command.of(Toolchain.llvm22("clang"), "-fprofile-instr-generate", "-fcoverage-mapping")
        .with(
            "-fcoverage-prefix-map=" + folder + "=" + folder + "/é",
            folder.resolve("main.c"),
            "-o",
            renamed)
        .succeed();

    assertBadInput(
        Offloadprof.forked("report", "-o", folder.resolve("c"), "--object", renamed, profile)
            .env("LC_ALL", "C")
            .run(),
        "set LC_ALL=C.UTF-8");
  }

  @Test
  void checkExitsWithZeroOneOrTwo() {
    assertThat(run("check", "--min-line", 80, "--min-branch", 50))
        .isEqualTo(new Command.Result(0, "Lines: 80.0% (4 of 5)\nBranches: 50.0% (1 of 2)\n", ""));
    Command.Result below = run("check", "--min-line", 80, "--min-branch", 70);
    assertThat(below.exitCode()).isEqualTo(1);
    assertThat(below.err())
        .isEqualTo("check failed: Branches: 50.0% (1 of 2) is below the minimum of 70%\n");
    assertBadInput(run("check"), "--min-line");
    assertBadInput(run("check", "--min-region", 101), "--min-region must be from 0 to 100");
    assertBadInput(run("check", "--min-line", 1, folder.resolve("gone")), "gone");
  }
}
