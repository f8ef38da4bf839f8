package dev.offloadprof.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Llvm23;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MergeCommandTest {
  @TempDir Path folder;
  private Path output;
  private Path raw;

  @BeforeEach
  void writeInput() throws IOException {
    output = folder.resolve("out.profdata");
    raw = SampleProfiles.raw(folder.resolve("a.profraw"), 11);
  }

  @Test
  void folderGivesItsRawProfilesOnceHoweverOftenItIsMerged() throws IOException {
    SampleProfiles.describe(SampleProfiles.raw(folder.resolve("node 2/b.profraw"), 11), 23, 0);
    Files.writeString(folder.resolve("a.hsaco"), "no profile");

    merge(folder);
    Command.Result again = merge(folder);

    assertThat(again.err()).isEmpty();
    assertThat(again.out()).contains("indexed v14", "2 functions from 2 files", "mock GPU");
    assertThat(counts()).containsEntry("collatz", List.of(1280L, 1920L));
  }

  @Test
  void mergedProfileBesideRawOnesIsLeftOutWithAWarning() throws IOException {
    Path earlier = SampleProfiles.text(folder.resolve("earlier.proftext"), ":ir collatz 7 2 1 1");

    assertThat(merge(folder).err()).contains(earlier + ": left out");
    assertThat(counts()).containsEntry("collatz", List.of(640L, 960L));
  }

  @Test
  void defaultVersionIsWhatTheCompilerReads() throws IOException {
    Path old = SampleProfiles.raw(folder.resolve("old.profraw"), 10);
    assertThat(merge(old).out()).contains("indexed v12");
    assertThat(merge(old, raw).err()).contains("uniformity is left out");
    assertThat(Llvm23.show(output)).startsWith("version=0xd ");

    SampleProfiles.describe(old, 22, 0);
    assertThat(merge(old).out()).contains("indexed v13");
    SampleProfiles.describe(old, 23, 0);
    assertThat(merge(old).out()).contains("indexed v14");
    assertThat(merge("--indexed-version=12", old).out()).contains("indexed v12");
    assertThat(merge(output).out()).contains("indexed v12");
  }

  @Test
  void takesLlvmsSpellings() throws IOException {
    Path unused = SampleProfiles.text(folder.resolve("unused"), ":ir unused 1 1 0");
    Path list = Files.writeString(folder.resolve("list"), "# runs\n10," + raw + "\n" + unused);

    Command.Result result =
        Offloadprof.run(
            "merge",
            "-sparse",
            "-weighted-input=2," + raw,
            "-input-files",
            list,
            "-failure-mode=all",
            "-wave-size=64",
            "-j",
            2,
            "-output=" + output);

    assertThat(result.err()).isEmpty();
    assertThat(counts())
        .containsEntry("collatz", List.of(7680L, 11520L))
        .doesNotContainKey("unused");
  }

  @Test
  void textAndListsFromWindowsReadLikeCleanOnes() throws IOException {
    Path text = folder.resolve("a b.proftext");
    Path list = folder.resolve("list.txt");
    String profile = ":ir\r\n\r\nf\r\n# Func Hash:\r\n1 \r\n2\r\n  \r\n5\r\n6";
    String paths = "\r\n3," + text + " \r\n\r\n";

    Files.writeString(text, "\ufeff" + profile);
    Files.writeString(list, "\ufeff" + paths);
    assertThat(merge("-f", list).err()).isEmpty();
    assertThat(counts()).isEqualTo(Map.of("f", List.of(15L, 18L)));

    Files.writeString(text, profile, UTF_16);
    assertThat(tryMerge(text).err()).contains(text.toString(), "UTF-16, save it as UTF-8");
    Files.writeString(list, paths, UTF_16);
    assertThat(tryMerge("-f", list).err()).contains(list.toString(), "UTF-16, save it as UTF-8");
    assertThat(counts()).isEqualTo(Map.of("f", List.of(15L, 18L)));
  }

  @Test
  void mismatchesAndOverflowAreReported() throws IOException {
    Path rebuilt = SampleProfiles.text(folder.resolve("rebuilt"), ":ir collatz 8 1 5");
    Path clashing = SampleProfiles.text(folder.resolve("clashing"), ":ir collatz 7 3 1 1 1");

    assertThat(merge(raw, rebuilt).err())
        .contains("hash mismatch in collatz (" + raw + " and " + rebuilt + ")");
    assertThat(Llvm23.read(output)).hasSize(3);
    assertThat(merge(raw, clashing).err()).contains("counter mismatch in collatz");
    assertThat(counts()).containsEntry("collatz", List.of(640L, 960L));
    assertThat(merge("--weighted-input=" + Long.MAX_VALUE + "," + raw).err())
        .contains("counter overflow");
    assertThat(counts()).containsEntry("collatz", List.of(-3L, -3L));
  }

  @Test
  void otherKindIsRefused() throws IOException {
    Path frontEnd = SampleProfiles.text(folder.resolve("front-end"), "f 1 1 5");

    assertRefused(
        "kind mismatch: " + raw + " is IR, but " + frontEnd + " is front-end", raw, frontEnd);
  }

  @Test
  void damagedAndForeignFilesAreRefused() throws IOException {
    Path bad = folder.resolve("bad.profraw");
    byte[] whole = Files.readAllBytes(raw);
    merge(raw);
    byte[] indexed = Files.readAllBytes(output);

    assertRefused(bad + ": no such file", raw, bad);
    Files.write(bad, Arrays.copyOf(whole, whole.length - 9));
    assertRefused(bad + ": truncated or damaged: the data ends inside the names", raw, bad);
    Files.write(bad, Arrays.copyOf(indexed, indexed.length - 9));
    assertRefused(bad + ": truncated", bad);
    whole[8] = 7;
    assertRefused(bad + ": raw profile version 7 is not supported", Files.write(bad, whole));
    assertRefused(
        bad + ": not a raw, indexed or text",
        Files.write(bad, new byte[] {0x7f, 'E', 'L', 'F', 0}));
    assertRefused(bad + ": not a raw, indexed or text", Files.write(bad, new byte[] {1, 2, 3}));
    assertRefused(bad + ": line 6: expected a count", SampleProfiles.text(bad, ":ir f 1 2 5 -6"));
    assertRefused(bad + ": line 5: truncated", SampleProfiles.text(bad, ":ir f 1 2 5"));
    Path empty = Files.createDirectory(folder.resolve("empty"));
    assertRefused(empty + ": the folder holds no", empty);
    assertRefused(bad + ": line 1: '0,a' is not WEIGHT,PATH", "-f", Files.writeString(bad, "0,a"));
  }

  @Test
  void inputsThatOutgrowTheHeapNameTheRemedy() throws IOException {
    // Each function takes a few bytes in the file, and hundreds in memory.
    StringBuilder text = new StringBuilder(":ir\n");
    for (int i = 0; i < 200_000; i++) {
      text.append("f").append(i).append("\n1\n1\n1\n");
    }
    Path large = Files.writeString(folder.resolve("large.proftext"), text);
    Files.writeString(output, "old");

    for (int threads = 1; threads <= 2; threads++) {
      Command.Result result =
          Offloadprof.forkedWithHeap("16m", "merge", "-j", threads, "-o", output, large, raw).run();

      assertThat(result.exitCode()).isEqualTo(2);
      assertThat(result.err())
          .startsWith("error: the inputs do not fit")
          .contains("-Xmx")
          .hasLineCount(1);
      assertThat(output).hasContent("old");
    }
    assertThat(Offloadprof.run("merge", "-o", output, large).exitCode()).isZero();
  }

  @Test
  void whatTextCannotCarryLeavesTheOutputAlone() throws IOException {
    byte[] bytes = Files.readAllBytes(raw);
    bytes[15] |= 0x20; // function-entry coverage

    assertRefused(
        "cannot write " + output + ": the text format cannot carry",
        "--text",
        Files.write(raw, bytes));
  }

  @Test
  void failureModeLeavesOutAllOfADamagedFile() throws IOException {
    byte[] whole = Files.readAllBytes(raw);
    byte[] oneAndAHalf = Arrays.copyOf(whole, whole.length * 3 / 2);
    System.arraycopy(whole, 0, oneAndAHalf, whole.length, whole.length / 2);
    Path bad = Files.write(folder.resolve("bad.profraw"), oneAndAHalf);

    assertThat(merge("--failure-mode=all", bad, raw).err()).startsWith("warning: " + bad);
    assertThat(counts()).containsEntry("collatz", List.of(640L, 960L));
    assertThat(Offloadprof.run("merge", "-o", output, "--failure-mode=all", bad).exitCode())
        .isEqualTo(2);
    merge("--failure-mode=warn", bad);
    assertThat(counts()).isEmpty();
  }

  @Test
  void emptyFileAndDamagedSideFileOnlyWarn() throws IOException {
    Path empty = Files.createFile(folder.resolve("killed.profraw"));
    Path side = Files.writeString(folder.resolve("a.profraw.info"), "junk");

    assertThat(merge(folder).err())
        .contains(empty + ": the file is empty", side + ": does not start");
    assertThat(counts()).containsEntry("collatz", List.of(640L, 960L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--indexed-version=9 | 10 to 14",
        "--weighted-input=x,a | is not WEIGHT,PATH",
        "--wave-size=0 | 1 or more",
        "--spars | --sparse",
      })
  void badOptionIsExplained(String option, String message) {
    Command.Result result = Offloadprof.run("merge", "-o", output, option, raw);

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains(message, "offloadprof merge --help");
  }

  @Test
  void forgottenOutputNameDoesNotCostAnInput() throws IOException {
    byte[] before = Files.readAllBytes(raw);

    assertThat(Offloadprof.run("merge", "-o", raw, raw).err()).contains("named like a raw profile");
    assertThat(raw).hasBinaryContent(before);
  }

  @Test
  void blankTextHasNoKindToClashWith() throws IOException {
    Path blank = Files.writeString(folder.resolve("blank"), "# nothing\n\n");

    assertThat(merge(blank, raw).err()).contains(blank + ": the file has only blank lines");
  }

  @Test
  void textGoesToStandardOutput() {
    assertThat(Offloadprof.forked("merge", "--text", "-o", "-", raw).succeed().out())
        .isEqualTo(Llvm23.text(List.of(raw)));
  }

  @Test
  void oversizedInputsAreRefusedInASmallHeap() throws IOException {
    Path huge = folder.resolve("huge.profraw");
    Path hollow = folder.resolve("hollow.profraw");
    try (RandomAccessFile file = new RandomAccessFile(huge.toFile(), "rw")) {
      file.setLength(3L << 30);
    }
    try (RandomAccessFile file = new RandomAccessFile(hollow.toFile(), "rw")) {
      file.write(Files.readAllBytes(raw), 0, 24);
      file.writeLong(Long.reverseBytes(5_000_000));
      file.setLength(1L << 29);
    }

    Command.Result result =
        Offloadprof.forked("merge", "--failure-mode=all", "-o", output, huge, hollow).run();
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err())
        .contains(
            huge + ": 3221225472 bytes exceed the limit",
            hollow + ": 5000000 functions exceed the limit");
  }

  private void assertRefused(String message, Object... inputs) throws IOException {
    Files.writeString(output, "earlier");
    Command.Result result = tryMerge(inputs);

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).startsWith("error: " + message).hasLineCount(1);
    assertThat(output).hasContent("earlier");
  }

  private Command.Result merge(Object... inputs) {
    Command.Result result = tryMerge(inputs);
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result;
  }

  private Command.Result tryMerge(Object... inputs) {
    return Offloadprof.run(
        Stream.concat(Stream.of("merge", "-o", output), Stream.of(inputs)).toArray());
  }

  /** The output, as LLVM reads it. */
  private Map<String, List<Long>> counts() {
    return Llvm23.read(output).stream()
        .collect(Collectors.toMap(Llvm23.Function::name, Llvm23.Function::counts));
  }
}
