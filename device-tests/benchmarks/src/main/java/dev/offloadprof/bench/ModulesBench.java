package dev.offloadprof.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.examples.CpuCounts;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.format.merge.ProfileInput;
import dev.offloadprof.format.merge.ProfileMerger;
import dev.offloadprof.mock.HostCopy;
import dev.offloadprof.mock.MockRuntimes;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The heap that stays in use after many distinct modules have run and been unloaded. */
final class ModulesBench implements Row {
  private static final int MODULES = 10_000;
  private static final int THREADS = 20;

  @Override
  public String name() {
    return "modules";
  }

  @Override
  public void prepare(Path folder) throws IOException {
    Path source = Toolchain.inProject("examples/kernels/kernels.cu");
    HostCopy.compile(
        MockRuntimes.unpackHip(folder.resolve("mock")),
        CompileRequest.of(source, Mode.COVERAGE, "gfx1100")
            .withClangFlags("-nogpuinc", "--no-gpu-bundle-output"),
        folder.resolve("kernels.hsaco"));
  }

  @Override
  public String run(Path folder) throws IOException {
    Path image = folder.resolve("kernels.hsaco");
    // The linker's comment is not loaded, so the mock runs all the variants with one host copy.
    int unusedBytes = Files.readString(image, ISO_8859_1).indexOf("Linker: ");
    Path profiles = Files.createTempDirectory(folder, "profiles");
    try {
      String out =
          Command.of(Toolchain.java(), "--enable-native-access=ALL-UNNAMED")
              .with("-cp", System.getProperty("java.class.path"), Bridge.CLIENTS + "ModulesClient")
              .with(image, unusedBytes, MODULES, THREADS)
              .env("LD_LIBRARY_PATH", folder.resolve("mock"))
              .env("LLVM_PROFILE_FILE", profiles.resolve("%m.profraw"))
              .succeed()
              .out();
      check(profiles);
      Table table =
          new Table(
              "Modules", "Each, KB", "Heap kept, MB", "`snapshot()`, ms", "With its functions, ms");
      table.add(
          MODULES,
          Table.number(Files.size(image) / 1e3),
          Table.number(figure(out, "kept") / 1e6),
          Table.number(figure(out, "snapshot-ms")),
          Table.number(figure(out, "functions-ms")));
      return "## Unloaded modules\n\nOn the mock GPU.\n\n" + table;
    } finally {
      try (Stream<Path> files = Files.list(profiles)) {
        files.forEach(file -> file.toFile().delete());
      }
      Files.delete(profiles);
    }
  }

  private static void check(Path profiles) throws IOException {
    MergedProfile sum = new ProfileMerger(warning -> {}).merge(List.of(ProfileInput.of(profiles)));
    long[] expected = CpuCounts.collatz(THREADS).stream().mapToLong(n -> n * MODULES).toArray();
    if (sum.functions().stream()
        .noneMatch(
            each -> each.name().equals("collatz") && Arrays.equals(each.counts(), expected))) {
      throw new AssertionError(profiles + " has wrong counts");
    }
  }

  private static double figure(String out, String key) {
    String line = out.lines().filter(each -> each.startsWith(key + " ")).findFirst().orElseThrow();
    return Double.parseDouble(line.substring(key.length()));
  }
}
