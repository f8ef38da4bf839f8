package dev.offloadprof.fuzz;

import dev.offloadprof.codeobject.CoverageSections;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.merge.IndexedProfileWriter;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.format.merge.ProfileInput;
import dev.offloadprof.format.merge.ProfileMerger;
import dev.offloadprof.format.merge.TextProfileWriter;
import dev.offloadprof.testing.CodeObjectFixtures;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;

/** Valid inputs for each target, made by the toolchain from the project's own sources. */
final class Seeds {
  private static final Path SOURCES = Toolchain.inProject("code-object/src/test/resources");
  private static final List<String> COVERAGE =
      List.of("-fprofile-instr-generate", "-fcoverage-mapping", "-fcoverage-mcdc");

  private final Path root;

  private Seeds(Path root) {
    this.root = root;
  }

  /** Fills a folder for each target under the root, and returns the root. */
  static Path write(Path root) throws IOException {
    Seeds seeds = new Seeds(root);
    for (FuzzTarget target : FuzzTarget.values()) {
      Files.createDirectories(root.resolve(target.folderName()));
    }
    seeds.amdgcnImages(Files.createDirectories(root.resolve("build")));
    seeds.cudaImages();
    seeds.profiles(root.resolve("build"));
    seeds.sideFile();
    List<String> patterns = List.of("default_%m.profraw", "%t/%h/app-%p-%b%c.profraw", "a%%b/%4m");
    for (int i = 0; i < patterns.size(); i++) {
      Files.writeString(seeds.seed(FuzzTarget.FILE_PATTERN, "pattern" + i), patterns.get(i));
    }
    return root;
  }

  private Path seed(FuzzTarget target, String name) {
    return root.resolve(target.folderName()).resolve(name);
  }

  private void add(FuzzTarget target, Path file) throws IOException {
    Files.write(seed(target, String.valueOf(file.getFileName())), Files.readAllBytes(file));
  }

  private void amdgcnImages(Path build) throws IOException {
    List<Path> kernels = List.of(SOURCES.resolve("kernels.hip"));
    Path table =
        CodeObjectFixtures.withStockRuntime(
            build.resolve("table"), "gfx942", kernels, COVERAGE.toArray(String[]::new));
    Path symbols =
        CodeObjectFixtures.withClang22(
            build.resolve("symbols"), "gfx1100", kernels, "-fprofile-generate");
    add(FuzzTarget.ELF, table);
    add(FuzzTarget.ELF, symbols);
    add(FuzzTarget.ELF, CodeObjectFixtures.strip(build.resolve("stripped"), symbols));
    add(FuzzTarget.ELF, CodeObjectFixtures.sevenPointer().build(build.resolve("seven")));
    add(
        FuzzTarget.ELF,
        CodeObjectFixtures.slotted().slots(2).cuids("a", "b").build(build.resolve("slotted")));
    addCoverage(table);

    Map<String, Path> entries = new TreeMap<>(Map.of("gfx1100", symbols, "gfx942:xnack-", table));
    CodeObjectFixtures.bundle(seed(FuzzTarget.BUNDLE, "plain"), entries);
    for (CodeObjectFixtures.Method method : CodeObjectFixtures.Method.values()) {
      for (int version = 1; version <= 3; version++) {
        CodeObjectFixtures.compressedBundle(
            seed(FuzzTarget.BUNDLE, method.name() + version), entries, version, method);
      }
    }
  }

  private void cudaImages() throws IOException {
    Path cuda = SOURCES.resolve("cuda");
    add(FuzzTarget.PTX, cuda.resolve("kernels.ptx"));
    for (String name : List.of("sm_80", "sm_90", "relocatable")) {
      add(FuzzTarget.ELF, cuda.resolve(name + ".cubin"));
    }
    for (String name : List.of("plain", "lz4", "zstd")) {
      add(FuzzTarget.FAT_BINARY, cuda.resolve(name + ".fatbin"));
    }
  }

  private void addCoverage(Path object) throws IOException {
    CoverageSections sections =
        Image.read(object).codeObjects().getFirst().coverage().orElseThrow();
    Files.write(
        seed(FuzzTarget.COVERAGE_MAPPING, String.valueOf(object.getFileName())),
        FuzzTarget.coverageInput(sections));
  }

  private void profiles(Path build) throws IOException {
    Path coverage = build.resolve("coverage");
    Path values = build.resolve("values");
    profile(Toolchain.clang23(), coverage, COVERAGE);
    profile(Toolchain.llvm22("clang"), values, List.of("-fprofile-generate"));
    profile(
        Toolchain.clang23(),
        build.resolve("bytes"),
        List.of("-fprofile-generate", "-mllvm", "-pgo-block-coverage"));
    addCoverage(coverage);
  }

  private void profile(Path clang, Path program, List<String> flags) throws IOException {
    String name = String.valueOf(program.getFileName());
    Path raw = seed(FuzzTarget.RAW_PROFILE, name);
    Command.of(clang, flags, Toolchain.inProject("fuzz/src/main/c/seed.c"), "-o", program)
        .succeed();
    Command.of(program).env("LLVM_PROFILE_FILE", raw).succeed();
    MergedProfile merged = new ProfileMerger(_ -> {}).merge(List.of(ProfileInput.of(raw)));
    for (int version : new int[] {12, 13, 14}) {
      try (FileChannel out = create(seed(FuzzTarget.INDEXED_PROFILE, name + version))) {
        IndexedProfileWriter.write(merged, version, out, _ -> {});
      }
    }
    try (FileChannel out = create(seed(FuzzTarget.TEXT_PROFILE, name))) {
      TextProfileWriter.write(merged, out, _ -> {});
    }
  }

  private void sideFile() throws IOException {
    long[] waves = {0, 16, 4, 0, 0, 1L << 40};
    ProfileInfo info =
        new ProfileInfo(
            List.of("first device", "second"),
            "gfx942",
            OptionalInt.of(23),
            Optional.of("k.hsaco"),
            OptionalInt.of(3),
            true,
            true,
            64,
            waves,
            ProfileInfo.checksum(waves));
    try (FileChannel out = create(seed(FuzzTarget.SIDE_FILE, "info"))) {
      info.write(out);
    }
  }

  private static FileChannel create(Path file) throws IOException {
    return FileChannel.open(
        file,
        StandardOpenOption.CREATE,
        StandardOpenOption.TRUNCATE_EXISTING,
        StandardOpenOption.WRITE);
  }
}
