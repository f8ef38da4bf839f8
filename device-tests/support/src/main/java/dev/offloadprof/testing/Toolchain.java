package dev.offloadprof.testing;

import java.nio.file.Path;

/** The tools that {@code ./dev} found. A missing one fails the test; it never skips it. */
public final class Toolchain {
  private Toolchain() {}

  public static Path clang23() {
    return fromEnvironment("OFFLOADPROF_CLANG");
  }

  /** One of the LLVM 22 tools, such as {@code clang} or {@code llvm-profdata}. */
  public static Path llvm22(String tool) {
    return fromEnvironment("OFFLOADPROF_LLVM22").resolve(tool);
  }

  /** A tool of LLVM 17 or 20, which stand for the compilers of older ROCm releases. */
  public static Path llvm(int version, String tool) {
    return fromEnvironment("OFFLOADPROF_LLVM" + version).resolve(tool);
  }

  /** The folder of ocml.bc and its kin. */
  public static Path rocmDeviceLibraries() {
    return fromEnvironment("OFFLOADPROF_DEVICE_LIBS");
  }

  public static Path cmake() {
    return fromEnvironment("OFFLOADPROF_CMAKE");
  }

  public static Path ninja() {
    return fromEnvironment("OFFLOADPROF_NINJA");
  }

  public static Path java() {
    return Path.of(System.getProperty("java.home"), "bin", "java");
  }

  /** The home of JDK 17 or 21. */
  public static Path jdk(int version) {
    return fromEnvironment("OFFLOADPROF_JDK" + version);
  }

  /** The folder of the NVRTC that JCuda needs. */
  public static Path nvrtc12() {
    return fromEnvironment("OFFLOADPROF_NVRTC12");
  }

  public static Path hiprtc() {
    return fromEnvironment("OFFLOADPROF_HIPRTC");
  }

  public static Path java8() {
    return fromEnvironment("OFFLOADPROF_JAVA8");
  }

  /** A file or folder of the project, named from its root. */
  public static Path inProject(String path) {
    return Path.of(System.getProperty("project.root", ".")).toAbsolutePath().resolve(path);
  }

  static Path fromEnvironment(String name) {
    String value = System.getenv(name);
    if (value == null) {
      throw new IllegalStateException(
          name + " is not set. Run ./dev test, and from then on that or ./dev mvn.");
    }
    return Path.of(value);
  }
}
