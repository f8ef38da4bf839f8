package dev.offloadprof.ptx;

import java.util.Map;

/**
 * How to rewrite a module.
 *
 * @param coverage asks for coverage, which takes unoptimised PTX. Other PTX gets a profile.
 * @param registers how many registers each kernel has without counters, as far as that is known
 * @param strings the sources and headers that NVRTC compiled, by their names
 * @param optimise lets the assembler optimise PTX that was compiled with {@code -G}
 */
public record RewriteRequest(
    boolean coverage,
    KernelSelection selection,
    Map<String, Integer> registers,
    Map<String, byte[]> strings,
    boolean optimise) {

  public static final RewriteRequest PROFILE =
      new RewriteRequest(false, KernelSelection.ALL, Map.of(), Map.of(), false);

  public static final RewriteRequest COVERAGE =
      new RewriteRequest(true, KernelSelection.ALL, Map.of(), Map.of(), false);

  public RewriteRequest withRegisters(Map<String, Integer> byKernel) {
    return new RewriteRequest(coverage, selection, byKernel, strings, optimise);
  }
}
