package dev.offloadprof.devicetests.differential;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.mock.HostCopy;
import dev.offloadprof.mock.MockRuntimes;
import dev.offloadprof.testing.CodeObjectFixtures;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Builds images and applications for a mock of its own: LLVM's collector needs an unversioned
 * library name, which the other tests must not see.
 */
final class Rig {
  static final String GPU = "gfx1100";

  private static final List<String> NO_SAMPLING =
      List.of("-Xclang=-mllvm", "-Xclang=-offload-pgo-sampling=0");
  private static final Path STEPS = Toolchain.inProject("device-tests/suite/src/test/c/steps.c");

  private final Path folder;
  private final MockRuntimes mock;
  private final KernelCompiler compiler = KernelCompiler.find();
  private final List<String> plainFlags =
      compiler.flags(CompileRequest.of(Kernels.SOURCE, Mode.PLAIN, GPU));

  Rig(Path folder) throws IOException {
    this.folder = folder;
    mock = MockRuntimes.unpackHip(folder.resolve("mock")).withUnversionedHip();
  }

  Path newFile(String suffix) throws IOException {
    return Files.createTempFile(folder, "built", suffix);
  }

  /** An image with our device runtime. */
  Path image(CompileRequest request) throws IOException {
    return HostCopy.compile(mock, compiler, request, newFile(".image"));
  }

  Path image(Path clang, CompileRequest request) throws IOException {
    return HostCopy.compile(mock, KernelCompiler.using(clang), request, newFile(".image"));
  }

  /** A bare code object of the example, with a device runtime and a table like LLVM's own. */
  Path stockObject(String... profileFlags) throws IOException {
    List<String> words = new ArrayList<>(plainFlags);
    words.addAll(List.of(profileFlags));
    words.addAll(NO_SAMPLING);
    Path object =
        CodeObjectFixtures.withStockRuntime(
            newFile(".hsaco"), GPU, List.of(Kernels.SOURCE), words.toArray(String[]::new));
    HostCopy.build(mock, object, List.of(deviceIr(Kernels.SOURCE, words)));
    return object;
  }

  Path bundle(Path object) throws IOException {
    return CodeObjectFixtures.bundle(newFile(".image"), Map.of(GPU, object));
  }

  /** The application with no kernel of its own. */
  Application loader() throws IOException {
    return new Application(mock, linkWithLlvmsCollector(STEPS), linkAsLibrary(STEPS));
  }

  /** The application with the kernel of built_in.hip, counted for PGO. */
  Application withBuiltInKernel() throws IOException {
    Path source = Kernels.source("built_in.hip");
    Path runtime = Toolchain.inProject("instrument/clang/src/main/c/offloadprof_device.h");
    List<Object> flags = List.of(plainFlags, NO_SAMPLING, "--include=" + runtime);
    // LLVM's collector knows static code by the shadows that only instrumented host code registers.
    List<Object> hostAndDevice = List.of(flags, "-fprofile-generate");
    List<Object> deviceOnly = List.of(flags, "-Xarch_device", "-fprofile-generate");
    Path program = linkWithLlvmsCollector(STEPS, hostObject(source, hostAndDevice));
    Path library = linkAsLibrary(STEPS, hostObject(source, deviceOnly));
    HostCopy.build(mock, program, List.of(deviceIr(source, hostAndDevice)));
    HostCopy.build(mock, library, List.of(deviceIr(source, deviceOnly)));
    return new Application(mock, program, library);
  }

  private Path hostObject(Path source, List<?> flags) throws IOException {
    Path object = newFile(".o");
    clang(source, flags).with("--no-offload-new-driver", "-fPIC", "-c", "-o", object).succeed();
    return object;
  }

  private static String deviceIr(Path source, List<?> flags) {
    return clang(source, flags)
        .with("--offload-device-only", "-S", "-emit-llvm", "-o", "-")
        .succeed()
        .out();
  }

  private static Command clang(Path source, List<?> flags) {
    return Command.of(Toolchain.clang23(), "-O2", flags, "-x", "hip", source);
  }

  private Path linkAsLibrary(Object... inputs) throws IOException {
    Path library = newFile(".so");
    Command.of(Toolchain.clang23(), "-shared", "-fPIC", List.of(inputs), "-o", library, hip())
        .succeed();
    return library;
  }

  private Path linkWithLlvmsCollector(Object... inputs) throws IOException {
    Path program = newFile(".program");
    String resources = Command.of(Toolchain.clang23(), "-print-resource-dir").succeed().out();
    // The collector defines HIP's functions to intercept them, so it comes before HIP.
    Command.of(Toolchain.clang23(), "-fprofile-generate", List.of(inputs), "-o", program)
        .with("-L" + resources.strip() + "/lib/linux", "-lclang_rt.profile_rocm-x86_64")
        .with(hip(), "-ldl", "-pthread")
        .succeed();
    return program;
  }

  private List<String> hip() {
    return List.of("-L" + mock.folder(), "-Wl,-rpath-link," + mock.folder(), "-lamdhip64");
  }
}
