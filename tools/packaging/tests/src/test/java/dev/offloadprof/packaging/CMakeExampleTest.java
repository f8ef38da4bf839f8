package dev.offloadprof.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.mock.MockRuntimes;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.CudaToolkit;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** CMake builds examples/cmake-jni with the launcher script before each vendor's compiler. */
@SuppressWarnings("InlineFormatString") // The files read better apart from the steps.
class CMakeExampleTest {
  /** What the example needs of ROCm's header, beyond the kernel language. */
  private static final String HIP_RUNTIME =
      """
      #pragma once
      #include "%s"
      extern "C" {
      enum { hipMemcpyHostToDevice = 1, hipMemcpyDeviceToHost = 2 };
      int hipMalloc(void **address, size_t size);
      int hipMemcpy(void *into, const void *from, size_t size, int direction);
      int hipGetLastError();
      int hipFree(void *address);
      }
      """;

  private static final String HIP_PACKAGE =
      """
      if(NOT TARGET hip-lang::device)
        add_library(hip-lang::device INTERFACE IMPORTED)
        set_target_properties(hip-lang::device PROPERTIES INTERFACE_LINK_LIBRARIES "%s")
      endif()
      set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)
      """;

  @TempDir Path folder;
  private ExampleProject project;
  private Archive archive;

  @BeforeEach
  void install() throws IOException {
    project = ExampleProject.copy("cmake-jni", folder.resolve("a project"));
    archive = Archive.installIn(folder);
  }

  @Test
  void withClangItsTestsPassOnTheMockAndCoverTheKernels() throws IOException {
    MockRuntimes mock = MockRuntimes.unpack(folder.resolve("mock"));
    Path rocm = folder.resolve("rocm");
    Path language = Toolchain.inProject("instrument/clang/src/main/c/no-sdk/offloadprof_kernel.h");
    write(rocm.resolve("include/hip/hip_runtime.h"), HIP_RUNTIME.formatted(language));
    write(
        rocm.resolve("lib/cmake/hip-lang/hip-lang-config.cmake"),
        HIP_PACKAGE.formatted(mock.hip()));
    String flags = "-nogpuinc -nogpulib --no-offload-new-driver -Wl,-rpath," + mock.folder();

    configure("HIP", Toolchain.clang23().resolveSibling("clang++"), "gfx1100")
        .with("-DCMAKE_HIP_COMPILER_ROCM_ROOT=" + rocm)
        .with(
            "-DCMAKE_HIP_FLAGS=%s -Qunused-arguments -include %s"
                .formatted(flags, rocm.resolve("include/hip/hip_runtime.h")))
        .with("-DCMAKE_HIP_STANDARD_INCLUDE_DIRECTORIES=" + rocm.resolve("include"))
        .succeed();
    build(Command.of(archive.mock(), Toolchain.cmake()).env("MOCK_GPU_FOLDER", mock.folder()));
    Command.Result tests = project.maven("verify").env("LD_LIBRARY_PATH", mock.folder()).succeed();

    assertThat(tests.out()).contains("Tests run: 2,", "Mock gfx1100");
    // 4, 15 and 49 take 1, 2 and 6 divisions; 2 takes none, and 97 takes 8.
    assertThat(project.file("target/site/offloadprof/lcov.info"))
        .content()
        .contains("primes.cu\n", "DA:5,17\n", "DA:6,3\n", "DA:8,2\n", "DA:12,128\n", "DA:14,5\n");
  }

  /** The mock cannot launch rewritten PTX. */
  @Test
  void withNvccItsCubinsCountAndAHeaderStillCausesARebuild() throws IOException {
    Path bin = CudaToolkit.home().resolve("bin");
    configure("CUDA", bin.resolve("nvcc"), "90-real")
        .env("PATH", bin + ":" + System.getenv("PATH"))
        .succeed();
    build(Command.of(Toolchain.cmake()));

    Command.Result doctor = inBuild(Command.of(archive.offloadprof(), "doctor", library())).run();
    assertThat(doctor.out()).containsPattern("sm_90: instrumented.* 2 functions.*rewritten PTX");
    assertThat(doctor.out()).contains("sm_90: no kernel").doesNotContain("not instrumented");
    assertThat(pendingWork()).contains("no work to do");
    Files.writeString(project.file("src/main/native/gpu.h"), "");
    assertThat(pendingWork()).contains("primes.cu.o", "primes_jni.cu.o");
  }

  private Command configure(String language, Path compiler, String architecture) {
    return inBuild(Command.of(Toolchain.cmake(), "-B", "build", "-G", "Ninja"))
        .with("-DCMAKE_MAKE_PROGRAM=" + Toolchain.ninja(), "-DCMAKE_BUILD_TYPE=Release")
        .with("-DCMAKE_CXX_COMPILER=" + Toolchain.clang23().resolveSibling("clang++"))
        .with("-DGPU_LANGUAGE=" + language, "-DCMAKE_%s_COMPILER=%s".formatted(language, compiler))
        .with("-DCMAKE_%s_ARCHITECTURES=%s".formatted(language, architecture))
        .with(
            "-DCMAKE_%s_COMPILER_LAUNCHER=%s;wrap;--coverage"
                .formatted(language, archive.offloadprof()));
  }

  private void build(Command cmake) {
    Command.Result build = inBuild(cmake.with("--build", "build", "--parallel", 2)).succeed();

    assertThat(build.out() + build.err()).doesNotContainIgnoringCase("warning");
  }

  private String pendingWork() {
    return inBuild(Command.of(Toolchain.ninja(), "-C", "build", "-n")).succeed().out();
  }

  private Command inBuild(Command command) {
    return command
        .in(project.folder())
        .env("JAVA_HOME", System.getProperty("java.home"))
        .env("OFFLOADPROF_NO_CACHE", 1);
  }

  private Path library() {
    return project.file("build/libprimes.so");
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }
}
