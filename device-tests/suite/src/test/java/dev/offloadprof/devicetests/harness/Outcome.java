package dev.offloadprof.devicetests.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.format.internal.shared.FileTree;
import dev.offloadprof.format.merge.FunctionProfile;
import dev.offloadprof.format.merge.ProfileInput;
import dev.offloadprof.format.merge.ProfileMerger;
import dev.offloadprof.format.merge.WaveCounts;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Llvm23;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** What an application left behind. LLVM 23 reads the counts, unless the machine has none. */
public record Outcome(Path folder, Command.Result result) {

  /** The files alone. */
  public static Outcome leftIn(Path folder) {
    return new Outcome(folder, new Command.Result(0, "", ""));
  }

  /** Every file under the folder. */
  public List<Path> files() {
    try {
      return FileTree.filesIn(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public List<Path> profiles() {
    return files().stream().filter(file -> file.toString().endsWith(".profraw")).toList();
  }

  /** The only profile. */
  public Path profile() {
    assertThat(profiles()).as("the profiles of a run that logged:%n%s", result.err()).hasSize(1);
    return profiles().get(0);
  }

  /** The records of this name in all the profiles. */
  public List<Llvm23.Function> records(String function) {
    return profiles().stream()
        .flatMap(profile -> read(profile).stream())
        .filter(record -> record.name().equals(function))
        .toList();
  }

  /** A function's counts, summed over all the profiles; empty if none has it. */
  public List<Long> counts(String function) {
    return records(function).stream()
        .map(Llvm23.Function::counts)
        .reduce(Outcome::sum)
        .orElse(List.of());
  }

  public static List<Llvm23.Function> read(Path profile) {
    if (!Builds.isPacked()) {
      return Llvm23.read(profile);
    }
    try {
      return new ProfileMerger(warning -> {})
          .merge(List.of(ProfileInput.of(profile))).functions().stream()
              .map(Outcome::asLlvms)
              .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Llvm23.Function asLlvms(FunctionProfile function) {
    byte[] bitmap = function.bitmap();
    return new Llvm23.Function(
        function.name(),
        function.hash(),
        function.waveCounts().map(WaveCounts::waveSize).orElse(0),
        Arrays.stream(function.counts()).boxed().toList(),
        IntStream.range(0, bitmap.length).mapToObj(i -> Byte.toUnsignedLong(bitmap[i])).toList(),
        function
            .waveCounts()
            .map(waves -> Arrays.stream(waves.uniform()).boxed().toList())
            .orElse(List.of()),
        List.of());
  }

  /** The lines on standard error. */
  public List<String> messages() {
    return result.err().lines().toList();
  }

  public Outcome assertQuiet() {
    assertThat(result.err()).isEmpty();
    return this;
  }

  public static List<Long> sum(List<Long> a, List<Long> b) {
    assertThat(b).hasSameSizeAs(a);
    return IntStream.range(0, a.size()).mapToObj(i -> a.get(i) + b.get(i)).toList();
  }

  public static List<Long> times(long factor, List<Long> counts) {
    return counts.stream().map(count -> count * factor).toList();
  }
}
