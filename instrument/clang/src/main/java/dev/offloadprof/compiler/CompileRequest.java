package dev.offloadprof.compiler;

import java.nio.file.Path;
import java.util.List;

/**
 * What to compile, and how.
 *
 * @param sources HIP or CUDA sources, linked into one image; the architecture decides the language
 * @param architectures of one vendor, such as {@code sm_90} or {@code gfx90a:xnack-}
 * @param samplingBits 1 workgroup in 2<sup>n</sup> counts; 0 is exact
 * @param registerCounters how many of a function's loop counters may be kept in registers
 * @param clangFlags passed on to clang
 */
public record CompileRequest(
    List<Path> sources,
    List<String> architectures,
    Mode mode,
    int samplingBits,
    int registerCounters,
    List<String> clangFlags) {

  public static final int DEFAULT_REGISTER_COUNTERS = 16;

  private static final int MAX_SAMPLING_BITS = 16;

  public CompileRequest {
    sources = List.copyOf(sources);
    architectures = architectures.stream().distinct().toList();
    clangFlags = List.copyOf(clangFlags);
    Vendor.check(architectures);
    if (samplingBits < 0 || samplingBits > MAX_SAMPLING_BITS) {
      throw new IllegalArgumentException(
          "Sampling takes 0 to " + MAX_SAMPLING_BITS + " bits, not " + samplingBits + ".");
    }
    if (samplingBits > 0 && !isInstrumented(mode)) {
      throw new IllegalArgumentException("Only a build for PGO or coverage can sample.");
    }
    if (registerCounters < 0) {
      throw new IllegalArgumentException("The number of counters in registers cannot be negative.");
    }
  }

  /** An exact build of one source. */
  public static CompileRequest of(Path source, Mode mode, String... architectures) {
    return of(List.of(source), mode, architectures);
  }

  /** An exact build of several sources. */
  public static CompileRequest of(List<Path> sources, Mode mode, String... architectures) {
    return new CompileRequest(
        sources, List.of(architectures), mode, 0, DEFAULT_REGISTER_COUNTERS, List.of());
  }

  public CompileRequest withSamplingBits(int bits) {
    return new CompileRequest(sources, architectures, mode, bits, registerCounters, clangFlags);
  }

  public CompileRequest withClangFlags(String... flags) {
    return new CompileRequest(
        sources, architectures, mode, samplingBits, registerCounters, List.of(flags));
  }

  /** Whether the kernels will count. */
  public boolean isInstrumented() {
    return isInstrumented(mode);
  }

  private static boolean isInstrumented(Mode mode) {
    return mode instanceof Mode.Pgo || mode instanceof Mode.Coverage;
  }
}
