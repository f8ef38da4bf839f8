package dev.offloadprof.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.zip.DeflaterOutputStream;

/**
 * Builds amdgcn code objects and images that {@code offloadprof compile} does not make. Each method
 * returns its output, and may leave intermediate files beside it.
 */
public final class CodeObjectFixtures {
  /** The methods of a compressed bundle. */
  public enum Method {
    ZLIB,
    ZSTD
  }

  private static final String TRIPLE = "amdgcn-amd-amdhsa";
  private static final int V3_HASH_OFFSET = 24;
  private static final int V3_HEADER_BYTES = 32;

  private CodeObjectFixtures() {}

  /** The table of LLVM between releases 22 and 23. */
  public static LaidOutObject sevenPointer() {
    return new LaidOutObject(false);
  }

  /** The table of LLVM pull request 177665. */
  public static LaidOutObject slotted() {
    return new LaidOutObject(true);
  }

  /**
   * Compiles HIP sources with clang 23 and links them with a device runtime like LLVM's own.
   *
   * @param flags such as {@code -fprofile-generate}; with {@code -flto} the linker gets bitcode
   */
  public static Path withStockRuntime(
      Path output, String architecture, List<Path> sources, String... flags) {
    List<Path> objects = compileHip(Toolchain.clang23(), output, architecture, sources, flags);
    objects.add(stockRuntime(output, architecture));
    return linkAsHip(output, architecture, objects);
  }

  /** Compiles and links HIP sources with clang 22, whose code needs no device runtime. */
  public static Path withClang22(
      Path output, String architecture, List<Path> sources, String... flags) {
    return linkAsHip(
        output,
        architecture,
        compileHip(Toolchain.llvm22("clang"), output, architecture, sources, flags));
  }

  /**
   * Compiles and links HIP sources with the clang and lld of release 17 or 20. Their drivers drop
   * profile flags for a GPU, so give those with {@code -Xclang}.
   */
  public static Path withOlderClang(
      int release, Path output, String architecture, List<Path> sources, String... flags) {
    Path clang = Toolchain.llvm(release, "clang");
    List<Path> objects = compileHip(clang, output, architecture, sources, flags);
    // clang 17 calls these from a constructor, and has no library that defines them for a GPU.
    Path registration =
        Toolchain.inProject("device-tests/support/src/main/c/fixtures/registration.c");
    objects.add(compile(clang, registration, architecture, scratchBeside(output)));
    Command.of(Toolchain.llvm(release, "ld.lld"), "-shared", "--no-undefined", "-o", output)
        // clang 20 exports each unit's names under one symbol.
        .with("--allow-multiple-definition", objects)
        .succeed();
    return output;
  }

  /** An object file with LLVM's algorithm and the table without a suffix, beside a given file. */
  private static Path stockRuntime(Path beside, String architecture) {
    return compileC("stock_runtime.c", architecture, scratchBeside(beside));
  }

  public static Path link(Path output, List<Path> objects, String... flags) {
    Command.of(Toolchain.llvm22("ld.lld"), "-shared", "--no-undefined", "-o", output, objects)
        .with(List.of(flags))
        .succeed();
    return output;
  }

  /** With the options that clang's driver passes for LTO. */
  private static Path linkAsHip(Path output, String architecture, List<Path> objects) {
    String processor = architecture.replaceAll(":.*", "");
    return link(
        output,
        objects,
        "-plugin-opt=-amdgpu-internalize-symbols",
        "-plugin-opt=mcpu=" + processor);
  }

  /** Removes the symbol table, and with it the hidden symbols. */
  public static Path strip(Path output, Path codeObject) {
    Command.of(Toolchain.llvm22("llvm-objcopy"), "--strip-all", codeObject, output).succeed();
    return output;
  }

  /** Bundles code objects by target id, such as {@code gfx90a:xnack-}, in the map's order. */
  public static Path bundle(Path output, Map<String, Path> codeObjects) {
    bundler(output, codeObjects).succeed();
    return output;
  }

  /** Like {@link #bundle}, then compressed, with the header of version 1, 2 or 3. */
  public static Path compressedBundle(
      Path output, Map<String, Path> codeObjects, int version, Method method) {
    try {
      byte[] plain = Files.readAllBytes(bundle(output, codeObjects));
      // The bundler writes neither version 1 nor zlib any more, so its output is repacked.
      bundler(output, codeObjects)
          .with("--compress")
          .env("COMPRESSED_BUNDLE_FORMAT_VERSION", 3)
          .succeed();
      byte[] packed = Files.readAllBytes(output);
      byte[] stream =
          method == Method.ZSTD
              ? Arrays.copyOfRange(packed, V3_HEADER_BYTES, packed.length)
              : deflate(plain);
      ByteBuffer image =
          ByteBuffer.allocate(16 + 4 * (1 << (version - 1)) + stream.length)
              .order(ByteOrder.LITTLE_ENDIAN);
      image
          .put("CCOB".getBytes(UTF_8))
          .putShort((short) version)
          .putShort((short) (method == Method.ZSTD ? 1 : 0));
      switch (version) {
        case 1 -> image.putInt(plain.length);
        case 2 -> image.putInt(image.capacity()).putInt(plain.length);
        default -> image.putLong(image.capacity()).putLong(plain.length);
      }
      return Files.write(output, image.put(packed, V3_HASH_OFFSET, Long.BYTES).put(stream).array());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] deflate(byte[] plain) throws IOException {
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    try (OutputStream deflater = new DeflaterOutputStream(stream)) {
      deflater.write(plain);
    }
    return stream.toByteArray();
  }

  private static Command bundler(Path output, Map<String, Path> codeObjects) {
    Command bundler =
        Command.of(
            Toolchain.llvm22("clang-offload-bundler"),
            "--type=o",
            "--bundle-align=4096",
            "--output=" + output,
            "--input=/dev/null");
    StringJoiner targets =
        new StringJoiner(",", "--targets=", "").add("host-x86_64-unknown-linux-gnu-");
    codeObjects.forEach(
        (targetId, codeObject) -> {
          targets.add("hipv4-" + TRIPLE + "--" + targetId);
          bundler.with("--input=" + codeObject);
        });
    return bundler.with(targets);
  }

  private static List<Path> compileHip(
      Path clang, Path output, String architecture, List<Path> sources, String... flags) {
    List<String> all = List.of(flags);
    boolean keepsBitcode = all.contains("-flto");
    List<Path> objects = new ArrayList<>();
    for (Path source : sources) {
      Path folder = scratchBeside(output);
      Path bitcode = folder.resolve("unit.bc");
      Command.of(clang, "-x", "hip", "--offload-arch=" + architecture, "--offload-device-only")
          .with("--no-gpu-bundle-output", "-nogpuinc", "-nogpulib", "-O2", "-emit-llvm", "-c")
          .with(all.stream().filter(flag -> !flag.equals("-flto")).toList(), source, "-o", bitcode)
          .succeed();
      // Written anew, bitcode has no LTO summary, whose version lld 22 would refuse from clang 23.
      objects.add(
          compile(
              clang,
              bitcode,
              architecture,
              folder,
              keepsBitcode ? List.of("-emit-llvm") : List.of()));
    }
    return objects;
  }

  static Path compileC(String fixture, String architecture, Path folder, Object... flags) {
    Path source = Toolchain.inProject("device-tests/support/src/main/c/fixtures").resolve(fixture);
    return compile(
        Toolchain.clang23(),
        source,
        architecture,
        folder,
        "-ffreestanding",
        "-nostdlibinc",
        List.of(flags));
  }

  private static Path compile(
      Path clang, Path source, String architecture, Path folder, Object... flags) {
    Path object = folder.resolve("unit.o");
    Command.of(clang, "--target=" + TRIPLE, "-mcpu=" + architecture, "-nogpulib", "-O2", "-c")
        .with(flags)
        .with(source, "-o", object)
        .succeed();
    return object;
  }

  static Path scratchBeside(Path output) {
    try {
      return Files.createTempDirectory(
          Objects.requireNonNull(output.toAbsolutePath().getParent()), "fixture");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
