package dev.offloadprof.cli.wrap.nvcc;

import dev.offloadprof.cli.wrap.Programs;
import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.ptx.KernelSelection;
import dev.offloadprof.ptx.PtxRewriter;
import dev.offloadprof.ptx.RewriteRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One source for one virtual architecture: the PTX that cicc wrote, and the cubins made of it. */
final class DeviceUnit {
  private final ToolCall cicc;
  private final String ptx;
  private final List<Assembly> assemblies = new ArrayList<>();
  private final Programs programs;

  DeviceUnit(ToolCall cicc, List<ToolCall> allAssemblies, Programs programs) {
    this.cicc = cicc;
    this.ptx = cicc.valueOf("-o").orElse("");
    this.programs = programs;
    for (ToolCall ptxas : allAssemblies) {
      if (ptxas.has(ptx)) {
        assemblies.add(new Assembly(ptxas, ptx, isRelocatable(), programs));
      }
    }
  }

  String source() {
    return cicc.valueOf("--orig_src_file_name").orElse(ptx);
  }

  List<String> files() {
    List<String> files = new ArrayList<>(List.of(ptx));
    cicc.valueOf("-olto").ifPresent(files::add);
    assemblies.forEach(assembly -> assembly.cubin().ifPresent(files::add));
    return files;
  }

  private boolean isRelocatable() {
    return cicc.has("--device-c");
  }

  /**
   * Replaces the files with ones that count.
   *
   * @throws CodeObjectException if that cannot be done, and then they are all as they were
   */
  void addCounters(boolean coverage) throws IOException {
    checkThatItIsPtx();
    byte[] original = Files.readAllBytes(Path.of(ptx));
    PtxRewriter module = PtxRewriter.of(original);
    boolean needsDebugBuild = coverage && !module.isUnoptimised();
    if (needsDebugBuild) {
      module = PtxRewriter.ofDebugBuild(debugBuild(), original);
    }
    if (module.select(KernelSelection.ALL).isEmpty()) {
      return;
    }
    RewriteRequest request =
        new RewriteRequest(coverage, KernelSelection.ALL, registers(), Map.of(), needsDebugBuild);
    Optional<byte[]> counting = module.rewriteIfAny(request, Set.of());
    if (counting.isEmpty()) {
      return;
    }

    Map<String, byte[]> replacements = new LinkedHashMap<>();
    for (Assembly assembly : assemblies) {
      if (assembly.cubin().isPresent()) {
        replacements.put(assembly.cubin().get(), assembly.repeatWith(counting.get()));
      }
    }
    // Whoever links this PTX assembles it without the care that Assembly takes.
    replacements.put(
        ptx,
        isRelocatable()
            ? module.rewriteIfAny(request, module.callingKernels()).orElseThrow()
            : counting.get());
    for (Map.Entry<String, byte[]> file : replacements.entrySet()) {
      Files.write(Path.of(file.getKey()), file.getValue());
    }
  }

  private void checkThatItIsPtx() throws CodeObjectException {
    if (cicc.has("-lto") || cicc.has("-olto")) {
      throw new CodeObjectException(
          "link-time optimisation leaves no PTX to rewrite. Build without -dlto and lto_ targets"
              + " (in CMake, INTERPROCEDURAL_OPTIMIZATION).");
    } else if (cicc.has("--emit-optix-ir")) {
      throw new CodeObjectException("OptiX IR cannot be rewritten. Build it without offloadprof.");
    } else if (ptx.matches("/dev/(stdout|fd/.*)") || !Files.isRegularFile(Path.of(ptx))) {
      throw new CodeObjectException("its PTX went to " + ptx + ". Name a file with -o.");
    }
  }

  /**
   * Compiles the preprocessed source again, as nvcc -G would. The optimised build is still needed:
   * it tells how many registers the application's launches allow for.
   */
  private byte[] debugBuild() throws IOException {
    Path output = programs.folder().resolve("debug.ptx");
    ToolCall debug =
        cicc.without("-O\\d|-generate-line-info|--Ofast-compile=.*")
            .plus("--debug_mode", "-g", "-O0")
            .withValue("-o", output);
    for (String part : List.of("--gen_c_file_name", "--stub_file_name", "--gen_device_file_name")) {
      debug = debug.withValue(part, programs.folder().resolve(part.substring(2)));
    }
    // The host code knows static kernels by names that hold this id.
    if (cicc.valueOf("--module_id_file_name").map(Path::of).filter(Files::exists).isPresent()) {
      debug = debug.without("--gen_module_id_file");
    }
    Programs.Result result = programs.capture(debug.words());
    if (!result.succeeded()) {
      throw new CodeObjectException(
          "coverage needs -G, with which it does not compile:\n" + result.text().strip());
    }
    return Files.readAllBytes(output);
  }

  /** The fewest that each kernel has in any of the cubins, or would have if there are none. */
  private Map<String, Integer> registers() throws IOException {
    List<Assembly> asked = assemblies;
    if (assemblies.isEmpty()) {
      List<String> words = List.of("ptxas", "-arch=" + cicc.valueOf("-arch").orElse(""), ptx);
      ToolCall ptxas = isRelocatable() ? new ToolCall(words).plus("-c") : new ToolCall(words);
      asked = List.of(new Assembly(ptxas, ptx, isRelocatable(), programs));
    }
    Map<String, Integer> fewest = new HashMap<>();
    for (Assembly assembly : asked) {
      assembly.registers().forEach((kernel, count) -> fewest.merge(kernel, count, Math::min));
    }
    return fewest;
  }
}
