package dev.offloadprof.internal.rewrite;

import static java.util.stream.Collectors.toMap;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.format.internal.shared.UncountedNote;
import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.output.UncountedOutput;
import dev.offloadprof.internal.settings.Setting;
import dev.offloadprof.internal.settings.Settings;
import dev.offloadprof.ptx.KernelSelection;
import dev.offloadprof.ptx.PtxChoice;
import dev.offloadprof.ptx.PtxRewriter;
import dev.offloadprof.ptx.RewriteRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decides what becomes of an image that the application has loaded. Whatever should count and
 * cannot is reported, once. What is empty, counts already or was not chosen is passed over quietly.
 */
final class Instrumenter {
  /** What an image is to be replaced with. */
  private sealed interface Plan {}

  private record Rewrite(PtxRewriter ptx, boolean isOurDebugBuild, Map<String, byte[]> sources)
      implements Plan {}

  @SuppressWarnings("ArrayRecordComponent")
  private record Relinked(byte[] cubin) implements Plan {}

  private interface Step<T> {
    Optional<T> run(Plan plan) throws CodeObjectException;
  }

  private final boolean wantsCoverage;
  private final KernelSelection selection;
  private final BuiltCode built;
  private final UncountedOutput uncounted;
  private final Log log;

  Instrumenter(Settings settings, BuiltCode built, UncountedOutput uncounted, Log log) {
    this.wantsCoverage = settings.is(Setting.INSTRUMENT, "coverage");
    this.selection =
        new KernelSelection(settings.regex(Setting.INCLUDE), settings.regex(Setting.EXCLUDE));
    this.built = built;
    this.uncounted = uncounted;
    this.log = log;
  }

  /** Empty if the image stays as it is. */
  Optional<List<String>> kernelsOf(byte[] image, List<String> devices) {
    return attempt(
        image,
        devices,
        plan ->
            Optional.of(
                plan instanceof Rewrite rewrite
                    ? rewrite.ptx.kernels()
                    : kernelsIn(((Relinked) plan).cubin)));
  }

  Optional<byte[]> rewrite(byte[] image, List<String> devices, List<KernelUsage> usage) {
    return attempt(
        image,
        devices,
        plan ->
            plan instanceof Rewrite rewrite
                ? rewrite(rewrite, usage)
                : Optional.of(((Relinked) plan).cubin));
  }

  void giveUp(byte[] image, String cause) {
    uncounted.add(
        CodeObject.fingerprint(image), new UncountedNote(describe(kernelsIn(image)), cause));
  }

  private <T> Optional<T> attempt(byte[] image, List<String> devices, Step<T> step) {
    try {
      Optional<Plan> plan = planFor(Images.parse(image), devices);
      return plan.isEmpty() ? Optional.empty() : step.run(plan.get());
    } catch (CodeObjectException e) {
      giveUp(image, String.valueOf(e.getMessage()));
    } catch (OutOfMemoryError e) {
      giveUp(image, "the Java heap is too small to rewrite it; raise -Xmx");
    } catch (RuntimeException e) {
      log.bug(e);
      giveUp(image, "the profiler failed on it with " + e);
    }
    return Optional.empty();
  }

  private Optional<Plan> planFor(Image image, List<String> devices) throws CodeObjectException {
    Optional<String> served =
        devices.stream().filter(device -> image.selectCudaTarget(device).isPresent()).findFirst();
    if (served.isEmpty() && !image.codeObjects().isEmpty()) {
      return Optional.empty(); // A library for other GPUs, which cannot run here.
    }
    CodeObject running = image.select(served.orElse(devices.get(0)));
    if (running.instrumentation().isPresent()) {
      return Optional.empty();
    }
    BuiltCode.Origin origin = built.originOf(running).orElse(null);
    if (origin instanceof BuiltCode.Linked linked) {
      return linked.cubin().length == 0
          ? Optional.empty()
          : Optional.of(new Relinked(linked.cubin()));
    } else if (origin instanceof BuiltCode.Compiled program) {
      return planFor(program);
    }
    if (running.isPtx() && devices.size() == 1) {
      return planFor(PtxRewriter.of(running.bytes()), false, Map.of());
    }
    try {
      return planFor(PtxRewriter.of(PtxChoice.standIn(image, devices).bytes()), false, Map.of());
    } catch (CodeObjectException e) {
      if (!running.isPtx() && running.cubinKernels().stream().noneMatch(selection::selects)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private Optional<Plan> planFor(BuiltCode.Compiled program) throws CodeObjectException {
    byte[] ptx = textOf(program.ptx());
    return program.debugPtx().length == 0
        ? planFor(PtxRewriter.of(ptx), false, program.sources())
        : planFor(
            PtxRewriter.ofDebugBuild(textOf(program.debugPtx()), ptx), true, program.sources());
  }

  private static byte[] textOf(byte[] nvrtcOutput) throws CodeObjectException {
    return Images.parse(nvrtcOutput).codeObjects().get(0).bytes();
  }

  private Optional<Plan> planFor(
      PtxRewriter ptx, boolean isOurDebugBuild, Map<String, byte[]> sources) {
    return ptx.select(selection).isEmpty()
        ? Optional.empty()
        : Optional.of(new Rewrite(ptx, isOurDebugBuild, sources));
  }

  private Optional<byte[]> rewrite(Rewrite plan, List<KernelUsage> usage)
      throws CodeObjectException {
    for (KernelUsage kernel : usage) {
      if (kernel.ptxTarget() > plan.ptx.capability()) {
        throw PtxChoice.builtFromOtherPtx(
            "sm_" + kernel.ptxTarget(), "sm_" + plan.ptx.capability());
      }
    }
    Map<String, Integer> registers =
        usage.stream().collect(toMap(KernelUsage::name, KernelUsage::registers, Math::min));
    byte[] rewritten =
        plan.ptx.rewrite(
            new RewriteRequest(
                wantsCoverage, selection, registers, plan.sources, plan.isOurDebugBuild));
    if (wantsCoverage && !plan.ptx.isUnoptimised()) {
      log.warn(
          "There is a profile but no coverage of %s, since it is optimised. Compile it with -G."
              .formatted(describe(plan.ptx.kernels())));
    }
    return Optional.of(rewritten);
  }

  /** As far as they can be read. */
  private static List<String> kernelsIn(byte[] image) {
    try {
      List<CodeObject> objects = Images.parse(image).codeObjects();
      for (CodeObject code : objects) {
        if (!code.isPtx()) {
          return code.cubinKernels();
        }
      }
      return objects.isEmpty() ? List.of() : PtxRewriter.of(objects.get(0).bytes()).kernels();
    } catch (CodeObjectException | OutOfMemoryError unreadable) {
      return List.of();
    }
  }

  private static String describe(List<String> kernels) {
    if (kernels.isEmpty()) {
      return "a CUDA module";
    }
    String others = kernels.size() > 1 ? " and " + (kernels.size() - 1) + " more" : "";
    return "the CUDA module with the kernel " + kernels.get(0) + others;
  }
}
