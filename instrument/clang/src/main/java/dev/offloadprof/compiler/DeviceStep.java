package dev.offloadprof.compiler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.offloadprof.compiler.Dialect.Trait;
import dev.offloadprof.compiler.internal.CounterRewriter;
import dev.offloadprof.compiler.internal.InlineCounts;
import dev.offloadprof.compiler.internal.PackedGlobals;
import dev.offloadprof.compiler.internal.PtxFixes;
import dev.offloadprof.compiler.internal.RegisterLimits;
import dev.offloadprof.compiler.internal.RuntimeGlobals;
import dev.offloadprof.compiler.internal.Sampling;
import dev.offloadprof.compiler.internal.UnitSymbols;
import dev.offloadprof.compiler.internal.ir.Entity;
import dev.offloadprof.compiler.internal.ir.Entity.Kind;
import dev.offloadprof.compiler.internal.ir.IrModule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What lies between clang's optimiser and its code generator, for one architecture.
 *
 * <p>clang compiles a unit to IR with {@link #frontEndFlags}, {@link #rewrite} changes that, and
 * clang compiles the result with the flags that come with it.
 */
final class DeviceStep {
  private static final Pattern PTX_VERSION = Pattern.compile("[\",](\\+ptx\\d+)[\",]");

  /** Counting calls look costly to the unroller, though the rewriting will make them cheap. */
  private static final String UNROLL_DESPITE_CALLS = "-mllvm=-unroll-threshold=600";

  /** Else the optimiser would join the paths of a decision again, to share their MC/DC update. */
  private static final String KEEP_PATHS_APART = "-mllvm=-sink-common-insts=false";

  /**
   * An atomic add is not convergent, as the call that will replace it is. These keep the optimiser
   * from the changes that would bring other lanes together at a counter.
   */
  private static final List<String> KEEP_ADDS_APART =
      List.of(
          "-mllvm=-unroll-allow-remainder=false",
          KEEP_PATHS_APART,
          "-mllvm=-hoist-common-insts=false");

  /**
   * IR that is ready for code generation: {@code clang TARGET PASSES IR -c}.
   *
   * @param target the flags that compile IR straight for the GPU
   * @param passes the flags that link the runtime in, or that skip the optimiser if there is none
   */
  record Rewritten(Path ir, List<String> target, List<String> passes) {}

  private final Clang clang;
  private final CompileRequest request;
  private final String architecture;
  private final Vendor vendor;
  private final Dialect dialect;
  private final Path folder;
  private final DeviceSources sources;
  private final WaveRecord waves = new WaveRecord();

  /**
   * @param request its sources and architectures are ignored
   * @param folder for this step's own files
   */
  DeviceStep(
      Clang clang, CompileRequest request, String architecture, DeviceSources sources, Path folder)
      throws IOException {
    this.clang = clang;
    this.request = request;
    this.architecture = architecture;
    this.vendor = Vendor.of(architecture);
    this.dialect = Probe.of(clang, architecture);
    this.sources = sources;
    this.folder = Files.createDirectories(folder);
  }

  /** Driver flags that instrument device code for {@link #rewrite}, or give it a profile. */
  List<String> frontEndFlags() throws IOException {
    CompileRequest readable = ReadableProfile.of(clang, request, architecture, folder);
    List<String> flags = new ArrayList<>(DeviceFlags.profile(clang, readable, architecture));
    if (request.isInstrumented() && dialect.has(Trait.CALLS_RUNTIME)) {
      flags.addAll(List.of("-include", sources.path("convergent.h"), UNROLL_DESPITE_CALLS));
      flags.addAll(request.mode() instanceof Mode.Coverage ? List.of(KEEP_PATHS_APART) : List.of());
    } else if (request.isInstrumented()) {
      flags.addAll(KEEP_ADDS_APART);
    }
    return flags;
  }

  /** Of all the units of a coverage build. */
  WaveRecord waves() {
    return waves;
  }

  /** clang itself warns only of functions that have changed, not of those that a profile lacks. */
  void warnOfUnusedProfile(IrModule module) {
    if (request.mode() instanceof Mode.Use use
        && module.functions().stream().noneMatch(function -> function.has("!prof"))) {
      clang.warn(
          "%s matches no function for %s, so the build is a plain one. Take the profile from these"
                  .formatted(use.profile(), architecture)
              + " sources, with the same clang and flags.");
    }
  }

  /** Flags for optimising again what {@link #frontEndFlags} gave, once it is linked. */
  List<String> linkFlags() {
    return request.isInstrumented()
        ? List.of(UNROLL_DESPITE_CALLS)
        : DeviceFlags.speculation(request, vendor);
  }

  /** Whether units can be linked only after {@link #normalise}. */
  boolean changesUnits() {
    return request.isInstrumented()
        && !(dialect.has(Trait.CALLS_RUNTIME) && dialect.has(Trait.SAMPLES));
  }

  /**
   * Makes any clang's unit count as the newest does: by calls to the runtime, in the workgroups
   * that are sampled. Doing it again changes nothing.
   */
  void normalise(IrModule unit) throws CompileException {
    if (!changesUnits()) {
      return;
    }
    UnitSymbols.apply(unit);
    try {
      InlineCounts.toCalls(unit);
    } catch (IllegalArgumentException e) {
      throw new CompileException(String.valueOf(e.getMessage()), e);
    }
    if (!dialect.has(Trait.SAMPLES)) {
      Sampling.guard(unit, request.samplingBits());
    }
  }

  /** {@link #normalise}, and adds the variables of the runtime, but not its code. */
  void complete(IrModule module) throws CompileException {
    normalise(module);
    if (request.isInstrumented()) {
      RuntimeGlobals.define(module, request.samplingBits(), dialect.rawVersion());
    }
  }

  /**
   * Takes optimised IR.
   *
   * @param isWhole false for a unit whose object may be linked with others afterwards
   */
  Rewritten rewrite(IrModule module, boolean isWhole) throws IOException {
    complete(module);
    if (request.isInstrumented()) {
      CounterRewriter.rewrite(module, request.registerCounters(), request.samplingBits() == 0);
      if (vendor == Vendor.NVIDIA) {
        RegisterLimits.apply(module);
      }
      if (vendor == Vendor.NVIDIA && isWhole) {
        PackedGlobals.apply(module);
      }
    }
    return withRuntime(module, Path.of(sources.path("runtime.c")));
  }

  /** Leaves the calls of a {@link #complete} module as they are, for a C source to define. */
  Rewritten withRuntime(IrModule module, Path runtime) throws IOException {
    List<String> target = targetFlags(module);
    List<String> passes = List.of("-Xclang", "-disable-llvm-passes");
    if (request.isInstrumented()) {
      if (vendor == Vendor.NVIDIA) {
        PtxFixes.apply(module);
      }
      Path bitcode = folder.resolve("runtime.bc");
      clang.run(
          "compile the device runtime",
          target,
          List.of("-O2", "-ffreestanding", "-fconvergent-functions", "-emit-llvm"),
          List.of("-I", sources.folder(), "-x", "c", runtime, "-c", "-o", bitcode));
      passes = List.of("-Xclang", "-mlink-builtin-bitcode", "-Xclang", bitcode.toString());
    }
    Path ir = Files.writeString(folder.resolve("final.ll"), module.text(), ISO_8859_1);
    return new Rewritten(ir, target, passes);
  }

  /** The flags that compile this module's IR straight for the GPU. */
  List<String> targetFlags(IrModule module) throws IOException {
    List<String> flags = new ArrayList<>(vendor.directTarget(architecture));
    flags.addAll(List.of("-O2", "-fPIC", "-Wno-unused-command-line-argument"));
    if (vendor == Vendor.NVIDIA) {
      // The PTX version is the one that the sources were compiled for, not an installed toolkit's.
      String attributes = module.all(Kind.ATTRIBUTES).map(Entity::source).collect(joining());
      Matcher version = PTX_VERSION.matcher(attributes);
      String feature =
          version.find() ? version.group(1) : DeviceFlags.oldestPtx(clang, architecture);
      flags.addAll(List.of("--cuda-path=" + folder, "--cuda-feature=" + feature));
    }
    flags.addAll(UserFlags.sort(request.clangFlags()).backEnd());
    return flags;
  }
}
