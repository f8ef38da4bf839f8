package dev.offloadprof.ptx;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.ptx.flow.CallGraph;
import dev.offloadprof.ptx.syntax.PtxFunction;
import dev.offloadprof.ptx.syntax.PtxModule;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes a finished PTX module count. */
public final class PtxRewriter {
  private final PtxModule module;
  private final CallGraph calls;

  private PtxRewriter(PtxModule module) {
    this.module = module;
    this.calls = new CallGraph(module);
  }

  /** Reads the module, whose text has no NUL at its end. */
  public static PtxRewriter of(byte[] ptx) throws CodeObjectException {
    return new PtxRewriter(PtxModule.read(ptx));
  }

  /** Reads a build with {@code -G} that is to run in place of an optimised one. */
  public static PtxRewriter ofDebugBuild(byte[] ptx, byte[] optimised) throws CodeObjectException {
    return new PtxRewriter(BarrierIds.pin(PtxModule.read(ptx), optimised));
  }

  public List<String> kernels() {
    return module.functions().stream()
        .filter(PtxFunction::isKernel)
        .map(PtxFunction::name)
        .toList();
  }

  /** 90 for PTX whose target is {@code sm_90}. */
  public int capability() {
    return module.header().capability();
  }

  /** Whether it was compiled with {@code -G}, which coverage needs. */
  public boolean isUnoptimised() {
    return module.isUnoptimised();
  }

  /**
   * The functions that count: the chosen kernels with all that they call. A function that no kernel
   * here calls may be there for another module, and is chosen as a kernel is.
   */
  public Set<String> select(KernelSelection selection) {
    Set<String> called = calls.reachedFrom(kernels());
    List<String> roots =
        module.functions().stream()
            .filter(function -> function.isKernel() || !called.contains(function.name()))
            .map(PtxFunction::name)
            .filter(selection::selects)
            .toList();
    Set<String> reached = calls.reachedFrom(roots);
    Set<String> chosen = new HashSet<>();
    for (PtxFunction function : module.functions()) {
      if (reached.contains(function.name()) && !selection.excludes(function.name())) {
        chosen.add(function.name());
      }
    }
    return chosen;
  }

  /** The module with counters. Fails if the request leaves nothing to count. */
  public byte[] rewrite(RewriteRequest request) throws CodeObjectException {
    Optional<byte[]> rewritten = rewriteIfAny(request, Set.of());
    if (rewritten.isEmpty()) {
      throw new CodeObjectException(
          select(request.selection()).isEmpty()
              ? "it has no function, or none that 'include' and 'exclude' leave"
              : "all its code is from the toolkit's headers, of which only a profile is taken");
    }
    return rewritten.get();
  }

  /**
   * The module with counters, if the request leaves something to count.
   *
   * @param unlimited the kernels that are to get no limit on their registers
   */
  public Optional<byte[]> rewriteIfAny(RewriteRequest request, Set<String> unlimited)
      throws CodeObjectException {
    return new ModuleWriter(module, calls, request).write(select(request.selection()), unlimited);
  }

  /** The kernels that are not leaves. A linker refuses one whose limit is below its callee's use. */
  public Set<String> callingKernels() {
    return module.functions().stream()
        .filter(function -> function.isKernel() && function.uses("call"))
        .map(PtxFunction::name)
        .collect(Collectors.toSet());
  }
}
