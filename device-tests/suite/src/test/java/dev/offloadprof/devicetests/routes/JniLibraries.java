package dev.offloadprof.devicetests.routes;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.mock.HostCopy;
import dev.offloadprof.nativelib.NativeLibrary;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Builds examples/kernels/steps_jni.hip in the ways that users build JNI libraries. */
final class JniLibraries {
  private static final Path SOURCE = Toolchain.inProject("examples/kernels/steps_jni.hip");
  private static final Path JNI_HEADERS = Path.of(System.getProperty("java.home"), "include");
  private static final List<String> INCLUDES =
      List.of("-I" + JNI_HEADERS, "-I" + JNI_HEADERS.resolve("linux"));

  /** Makes clang's host code register shadows, whether or not the device code counts. */
  static final List<String> HOST_PROFILE = List.of("-Xarch_host", "-fprofile-generate");

  private final Path folder;

  JniLibraries(Path folder) throws IOException {
    this.folder = folder;
    NativeLibrary.copyTo(folder);
  }

  /** Compiles host and device code in one clang command, and returns the object file. */
  Path compile(String name, Mode deviceMode, List<String> flags) throws IOException {
    CompileRequest request = CompileRequest.of(SOURCE, deviceMode, TestGpu.architecture());
    List<String> profileFlags = KernelCompiler.find().flags(request);
    Path object = folder.resolve(name + ".o");
    clang(profileFlags, flags, "-c", "-o", object);
    List<String> asIr = List.of("--offload-device-only", "-S", "-emit-llvm", "-o", "-");
    String ir = clang(profileFlags, flags, asIr);
    HostCopy.build(TestGpu.mock(), Path.of(link(name, object)), List.of(ir));
    return object;
  }

  private static String clang(Object... arguments) {
    return Command.of(Toolchain.clang23(), "-x", "hip", "-O2", "-fPIC", "--no-offload-new-driver")
        .with(INCLUDES, SOURCE)
        .with(arguments)
        .succeed()
        .out();
  }

  /** Returns the library's path, as a string for programs to capture. */
  String link(String name, Path object, Object... flags) {
    Path library = folder.resolve("lib" + name + ".so");
    Command.of(Toolchain.clang23(), "--driver-mode=g++", "-shared", "-fuse-ld=lld", object)
        .with(TestGpu.mock().hip(), "-o", library)
        .with(flags)
        .succeed();
    return library.toString();
  }

  /** Flags that link liboffloadprof.so. */
  List<Object> offloadprof() {
    return List.of("-L" + folder, "-loffloadprof", "-Wl,-rpath," + folder);
  }

  /** What clang adds to the link of a HIP library with {@code -fprofile-generate}. */
  static List<Object> llvmCollector() {
    String resources = Command.of(Toolchain.clang23(), "-print-resource-dir").succeed().out();
    return List.of(
        Path.of(resources.strip(), "lib/linux/libclang_rt.profile_rocm-x86_64.a"),
        "-Wl,-u,__llvm_profile_offload_register_dynamic_module",
        "-fprofile-generate");
  }
}
