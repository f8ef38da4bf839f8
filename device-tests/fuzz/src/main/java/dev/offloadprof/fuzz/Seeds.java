package dev.offloadprof.fuzz;

import dev.offloadprof.codeobject.CoverageSections;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.format.AtomicFile;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.format.RawProfileWriter;
import dev.offloadprof.format.UniformCountsFile;
import dev.offloadprof.format.ValueSites;
import dev.offloadprof.format.merge.IndexedProfileWriter;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.format.merge.TextProfileWriter;
import dev.offloadprof.testing.CodeObjectFixtures;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;

/** Valid inputs for each target, made by the toolchain from the project's own sources. */
final class Seeds {
  private static final Path SOURCES = Toolchain.inProject("formats/code-object/src/test/resources");
  private static final List<String> COVERAGE =
      List.of("-fprofile-instr-generate", "-fcoverage-mapping", "-fcoverage-mcdc");

  /** A change to a zlib stream fails its checksum, and never reaches what reads the names. */
  private static final List<String> PLAIN_NAMES =
      List.of("-mllvm", "-enable-name-compression=false");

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
    seeds.ptxToRewrite(root.resolve("build"));
    seeds.profiles(root.resolve("build"));
    seeds.deviceProfiles();
    seeds.sideFiles();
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
    Path stripped = CodeObjectFixtures.strip(build.resolve("stripped"), symbols);
    Path seven = CodeObjectFixtures.sevenPointer().build(build.resolve("seven"));
    add(FuzzTarget.ELF, stripped);
    add(FuzzTarget.ELF, seven);
    add(
        FuzzTarget.ELF,
        CodeObjectFixtures.slotted().slots(2).cuids("a", "b").build(build.resolve("slotted")));
    addCoverage(table);
    olderImages(build, kernels);

    Map<String, Path> entries = new TreeMap<>(Map.of("gfx1100", stripped, "gfx942:xnack-", seven));
    CodeObjectFixtures.bundle(seed(FuzzTarget.BUNDLE, "plain"), entries);
    hostObject(build);
    for (CodeObjectFixtures.Method method : CodeObjectFixtures.Method.values()) {
      for (int version = 1; version <= 3; version++) {
        CodeObjectFixtures.compressedBundle(
            seed(FuzzTarget.BUNDLE, method.name() + version), entries, version, method);
      }
    }
  }

  private void olderImages(Path build, List<Path> kernels) throws IOException {
    Path of17 =
        CodeObjectFixtures.withOlderClang(
            17,
            build.resolve("clang17"),
            "gfx90a",
            kernels,
            "-Xclang",
            "-fprofile-instrument=clang",
            "-Xclang",
            "-fcoverage-mapping");
    for (Path object : List.of(of17, SOURCES.resolve("clang18/kernels.hsaco"))) {
      add(FuzzTarget.ELF, object);
      CodeObjectFixtures.strip(seed(FuzzTarget.ELF, object.getFileName() + ".stripped"), object);
      addCoverage(object);
    }
  }

  private void hostObject(Path build) throws IOException {
    Path source =
        Files.writeString(
            build.resolve("host.s"), ".section .hip_fatbin,\"a\"\n.incbin \"plain\"\n.zero 8\n");
    Command.of(Toolchain.clang23(), "-c", source, "-o", seed(FuzzTarget.ELF, "host"))
        .in(root.resolve(FuzzTarget.BUNDLE.folderName()))
        .succeed();
  }

  private void cudaImages() throws IOException {
    Path cuda = SOURCES.resolve("cuda");
    // Most of a module is the code of its functions, which the parser only passes over.
    String module = Files.readString(cuda.resolve("kernels.ptx"));
    Files.writeString(
        seed(FuzzTarget.PTX, "declarations"),
        module.substring(0, module.indexOf(".visible .entry")));
    add(FuzzTarget.PTX, Toolchain.inProject("device-tests/fuzz/src/main/ptx/seed.ptx"));
    for (String name : List.of("sm_80", "sm_90", "relocatable")) {
      add(FuzzTarget.ELF, cuda.resolve(name + ".cubin"));
    }
    for (String name : List.of("plain", "lz4", "zstd")) {
      add(FuzzTarget.FAT_BINARY, cuda.resolve(name + ".fatbin"));
    }
  }

  private void ptxToRewrite(Path build) throws IOException {
    add(FuzzTarget.PTX_REWRITER, Toolchain.inProject("device-tests/fuzz/src/main/ptx/flow.ptx"));
    Path source =
        Files.writeString(
            build.resolve("inlined.c"),
            "static inline __attribute__((always_inline)) int f(int x) { return x ? x : 1; }\n"
                + "int g(int x) { return f(x); }");
    Command.of(
            Toolchain.clang23(), "--target=nvptx64-nvidia-cuda", "-march=sm_80", "-g", "-S", source)
        .with("-fno-verbose-asm", "-o", seed(FuzzTarget.PTX_REWRITER, "inlined"))
        .succeed();
    Files.write(seed(FuzzTarget.COUNTER_MAP, "map"), Rewriting.counterMapSeed());
  }

  private void addCoverage(Path object) throws IOException {
    CoverageSections sections =
        Images.read(object).codeObjects().getFirst().coverage().orElseThrow();
    Files.write(
        seed(FuzzTarget.COVERAGE_MAPPING, String.valueOf(object.getFileName())),
        FuzzTarget.coverageInput(sections));
  }

  private void profiles(Path build) throws IOException {
    Path coverage = build.resolve("coverage");
    Path values = build.resolve("values");
    profile(Toolchain.clang23(), coverage, COVERAGE, PLAIN_NAMES);
    profile(Toolchain.llvm22("clang"), values, "-fprofile-generate");
    profile(
        Toolchain.clang23(),
        build.resolve("bytes"),
        "-fprofile-generate",
        "-mllvm",
        "-pgo-block-coverage");
    addCoverage(coverage);
  }

  private void profile(Path clang, Path program, Object... flags) throws IOException {
    String name = String.valueOf(program.getFileName());
    Path raw = seed(FuzzTarget.RAW_PROFILE, name);
    Command.of(clang, Toolchain.inProject("device-tests/fuzz/src/main/c/seed.c"), "-o", program)
        .with(flags)
        .succeed();
    Command.of(program).env("LLVM_PROFILE_FILE", raw).succeed();
    addMerged(name);
  }

  /** Host programs have neither uniform counters nor slots. */
  private void deviceProfiles() throws IOException {
    deviceProfile("uniform", 11, 1);
    deviceProfile("slotted", 10, 2);
    deviceProfile("clang18", 9, 1);
    deviceProfile("clang17", 8, 1);
  }

  private void deviceProfile(String name, int version, int slots) throws IOException {
    long[] cells = {64, 32, 7, 0};
    long[] uniform = {64, 0, 0, 0};
    byte[] bitmap = version == 8 ? new byte[0] : new byte[] {5};
    RawFunction function =
        new RawFunction(
            ProfileNames.nameRef("k"), 1, cells.length / slots, bitmap.length, ValueSites.NONE);
    RawProfile profile =
        new RawProfile(
            version,
            ProfileFlags.IR,
            List.of(function),
            ProfileNames.encode(List.of("k")),
            new byte[] {1, 2},
            32,
            slots,
            cells,
            uniform,
            bitmap);
    AtomicFile.write(
        seed(FuzzTarget.RAW_PROFILE, name), out -> RawProfileWriter.write(profile, out));
    addMerged(name);
  }

  /** Adds a raw seed in the other formats. */
  private void addMerged(String name) throws IOException {
    MergedProfile merged = Parsers.merge(seed(FuzzTarget.RAW_PROFILE, name), 1);
    for (int version : new int[] {10, 11, 12, 13, 14}) {
      AtomicFile.write(
          seed(FuzzTarget.INDEXED_PROFILE, name + version),
          out -> IndexedProfileWriter.write(merged, version, out, _ -> {}));
    }
    AtomicFile.write(
        seed(FuzzTarget.TEXT_PROFILE, name), out -> TextProfileWriter.write(merged, out, _ -> {}));
  }

  private void sideFiles() throws IOException {
    long[] waves = {0, 16, 4, 0, 0, 1L << 40};
    ProfileInfo info =
        new ProfileInfo(
            List.of("first device", "second"),
            "gfx942",
            OptionalInt.of(23),
            OptionalInt.of(14),
            Optional.of("k.hsaco"),
            OptionalInt.of(3),
            true,
            true,
            true,
            64,
            waves,
            ProfileInfo.checksum(waves),
            List.of());
    AtomicFile.write(seed(FuzzTarget.SIDE_FILE, "info"), info::write);
    AtomicFile.write(
        seed(FuzzTarget.SIDE_FILE, "unifcnts"), out -> UniformCountsFile.write(waves, out));
  }
}
