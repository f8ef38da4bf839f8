package dev.offloadprof.devicetests.harness;

import dev.offloadprof.testing.CudaToolkit;
import java.nio.file.Path;
import java.util.List;

/** Builds without counters, as users' own builds make them. */
public final class Nvcc {
  private static final Path JNI_HEADERS = Path.of(System.getProperty("java.home"), "include");

  private Nvcc() {}

  /** The flags say what to make, as {@code -ptx} does. */
  public static String build(Path source, String... flags) {
    return Builds.of(
        "kernels.image",
        List.of(source, List.of(flags)),
        output -> CudaToolkit.tool("nvcc", source, "-o", output).with(List.of(flags)).succeed());
  }

  public static String library(Path source, String... flags) {
    return Builds.of(
        "libkernels.so",
        List.of(source, List.of(flags)),
        output ->
            CudaToolkit.tool(
                    "nvcc", "-x", "cu", "-shared", "-Xcompiler", "-fPIC", source, "-o", output)
                .with("-I" + JNI_HEADERS, "-I" + JNI_HEADERS.resolve("linux"))
                .with("-Xlinker", "-s", List.of(flags))
                .succeed());
  }
}
