package dev.offloadprof.compiler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.compiler.internal.PtxFixes;
import dev.offloadprof.compiler.internal.ir.IrModule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One compilation, in a temporary folder. For each architecture, clang turns the sources into one
 * optimised IR module; that is rewritten, and clang inlines the device runtime and generates code.
 */
final class Build implements AutoCloseable {
  private static final Set<String> WRITE_NO_CODE =
      Set.of("-E", "-M", "-MM", "-###", "-fsyntax-only");

  /** Their file would name the temporary folder, and only the last source. */
  private static final Set<String> WRITE_DEPENDENCIES = Set.of("-MD", "-MMD");

  private final Clang clang;
  private final CompileRequest request;
  private final Vendor vendor;
  private final UserFlags user;
  private final WorkFolder work;
  private final Path folder;
  private final DeviceSources sources;
  private final Sdk sdk;

  private Build(Clang clang, CompileRequest request, WorkFolder work) throws IOException {
    this.clang = clang.in(work);
    this.request = request;
    this.vendor = Vendor.of(request.architectures().get(0));
    this.user = UserFlags.sort(request.clangFlags());
    this.work = work;
    this.folder = work.path();
    this.sources = DeviceSources.unpack(folder.resolve("include"));
    // An unknown architecture must not be taken for a fault of the SDK.
    Probe.of(clang, request.architectures());
    this.sdk = Sdk.find(this.clang, request, sources);
  }

  static Build start(Clang clang, CompileRequest request) throws IOException {
    WorkFolder work = new WorkFolder();
    try {
      return new Build(clang, request, work);
    } catch (IOException | RuntimeException e) {
      work.close();
      throw e;
    }
  }

  /** Refuses what no compiler could build. */
  static void check(CompileRequest request) throws CompileException {
    if (request.sources().isEmpty()) {
      throw new CompileException("There is no source to compile. Name a .hip or .cu file.");
    }
    for (Path source : request.sources()) {
      if (!Files.isRegularFile(source)) {
        throw new CompileException("The source " + source + " is not a file.");
      }
    }
    for (String flag : request.clangFlags()) {
      if (WRITE_NO_CODE.contains(flag)) {
        throw new CompileException(
            "With %s clang writes no code. Leave it out, or run clang yourself.".formatted(flag));
      }
      if (WRITE_DEPENDENCIES.contains(flag)) {
        throw new CompileException(
            "No dependency file can be written. Leave out "
                + flag
                + ", or run clang -M with the flags from --print-flags.");
      }
    }
  }

  void writeImage(Path output, @Nullable Path otherRuntime, FinalIr.@Nullable Listener listener)
      throws IOException {
    for (Path source : request.sources()) {
      if (Files.exists(output) && Files.isSameFile(source, output)) {
        throw new CompileException("The output " + output + " is a source. Name another file.");
      }
    }
    ImageKind kind = ImageKind.of(output, request);
    for (String flag : user.hostOnly()) {
      clang.warn(flag + " is kept off device code, whose profile --coverage and --use decide");
    }
    DeviceFlags.warnOfNoMcdc(clang, request);
    Map<String, Path> code = new LinkedHashMap<>();
    for (String architecture : request.architectures()) {
      code.put(architecture, codeObject(architecture, otherRuntime, listener));
    }
    publish(new Packer(clang, sdk, user, folder).pack(kind, code), output);
  }

  /** The IR in which counting is still calls to the runtime. */
  IrModule instrumentedIr(String architecture) throws IOException {
    DeviceStep step = step(architecture);
    IrModule module = optimisedIr(architecture, step);
    step.complete(module);
    return module;
  }

  private DeviceStep step(String architecture) throws IOException {
    return new DeviceStep(clang, request, architecture, sources, folder);
  }

  private IrModule optimisedIr(String architecture, DeviceStep step) throws IOException {
    List<String> flags = new ArrayList<>(List.of("--offload-arch=" + architecture, "-O2"));
    flags.addAll(List.of("--offload-device-only", "--no-gpu-bundle-output", "-emit-llvm"));
    flags.add("-Wno-unused-command-line-argument");
    flags.addAll(sdk.flags(architecture));
    flags.addAll(step.frontEndFlags());
    if (request.sources().size() > 1) {
      flags.add("-fgpu-rdc");
    }
    SourceRecord record = new SourceRecord(folder.resolve("headers.txt"));
    boolean isCoverage = request.mode() instanceof Mode.Coverage;
    if (isCoverage) {
      flags.addAll(record.flags());
    }
    flags.addAll(user.frontEnd());
    flags.addAll(sdk.corrections());
    flags.addAll(List.of("-x", vendor.language));
    String text = step.waves().addTo(Files.readString(compileAndLink(flags, step), ISO_8859_1));
    IrModule module = new IrModule(isCoverage ? record.addTo(text, request.sources()) : text);
    step.warnOfUnusedProfile(module);
    return module;
  }

  private Path compileAndLink(List<String> flags, DeviceStep step) throws IOException {
    Path first = request.sources().get(0);
    Path ir = folder.resolve("first.ll");
    compile(first, flags, step, "-S", ir);
    if (request.sources().size() == 1) {
      return ir;
    }
    List<String> target = step.targetFlags(normalise(ir, step));
    List<Object> others = new ArrayList<>();
    for (Path source : request.sources().subList(1, request.sources().size())) {
      Path bitcode = folder.resolve(others.size() + ".bc");
      if (step.changesUnits()) {
        Path text = folder.resolve("other.ll");
        compile(source, flags, step, "-S", text);
        normalise(text, step);
        List<String> assemble = List.of("-Xclang=-disable-llvm-passes", "-emit-llvm", "-c");
        clang.run("assemble " + source, target, assemble, text, "-o", bitcode);
      } else {
        compile(source, flags, step, "-c", bitcode);
      }
      others.add(List.of("-Xclang", "-mlink-bitcode-file", "-Xclang", bitcode));
    }
    Path linked = folder.resolve("linked.ll");
    // Without names, clang 18 gives one label to several blocks of a function that it has linked.
    List<Object> files = List.of(ir, "-fno-discard-value-names", "-S", "-emit-llvm", "-o", linked);
    clang.run("link the sources", step.linkFlags(), target, others, files);
    return linked;
  }

  private void compile(Path source, List<String> flags, DeviceStep step, String form, Path output)
      throws IOException {
    // clang would take the one for an option, and the other for a file of options.
    Path input = source.toString().matches("(?s)[-@].*") ? Path.of(".").resolve(source) : source;
    List<Object> command = List.of(unitFlags(source), flags, input);
    List<Object> whole = List.of(command, form, "-o", output);
    if (!(request.mode() instanceof Mode.Coverage)) {
      readSource(source, whole);
      return;
    }
    Path ir = folder.resolve("unoptimised.ll");
    readSource(source, List.of(command, "-Xclang=-disable-llvm-passes", "-S", "-o", ir));
    step.waves().addProbes(ir);
    try {
      clang.run("optimise " + source, ResumedJob.of(clang, whole, ir));
    } catch (CompileException e) {
      // If the fault is the source's, it shows again here.
      readSource(source, whole);
      clang.warn(WaveRecord.notResumed(source, String.valueOf(e.getMessage())));
    }
  }

  private void readSource(Path source, List<Object> command) throws IOException {
    try {
      clang.run("compile " + source, command);
    } catch (CompileException e) {
      if (vendor != Vendor.AMD || !sdk.isVendors()) {
        throw e;
      }
      // nvcc, hiprtc and our header need no #include. It cannot come first for every source, since
      // some define macros for it.
      clang.run("compile " + source, command, "-include", "hip/hip_runtime.h");
    }
  }

  private static IrModule normalise(Path ir, DeviceStep step) throws IOException {
    IrModule unit = new IrModule(Files.readString(ir, ISO_8859_1));
    step.normalise(unit);
    Files.writeString(ir, unit.text(), ISO_8859_1);
    return unit;
  }

  private Path codeObject(
      String architecture, @Nullable Path otherRuntime, FinalIr.@Nullable Listener listener)
      throws IOException {
    DeviceStep step = step(architecture);
    DeviceStep.Rewritten code =
        otherRuntime == null
            ? step.rewrite(optimisedIr(architecture, step), true)
            : step.withRuntime(instrumentedIr(architecture), otherRuntime);
    List<Object> input = List.of(code.target(), code.passes(), code.ir());
    Path image = folder.resolve(request.architectures().indexOf(architecture) + ".image");
    String task = "generate code for " + architecture;
    if (vendor == Vendor.NVIDIA) {
      clang.run(task, input, "-S", "-o", image);
      Files.writeString(
          image, PtxFixes.withAsciiComments(Files.readString(image, ISO_8859_1)), ISO_8859_1);
    } else {
      Path object = folder.resolve("final.o");
      clang.run(task, input, "-c", "-o", object);
      List<String> options = List.of("-shared", "--no-undefined", "--build-id");
      clang.runTool("ld.lld", "link the kernels", options, user.linker(), object, "-o", image);
      showFinalIr(input, image, listener);
    }
    return image;
  }

  private void showFinalIr(List<Object> input, Path codeObject, FinalIr.@Nullable Listener listener)
      throws IOException {
    if (listener == null && FinalIr.program().isEmpty()) {
      return;
    }
    Path text = folder.resolve("shown.ll");
    // Generating the code has given the same warnings and remarks. Without names, clang gives one
    // name to several values of a function that it has linked in.
    clang
        .onDiagnostics(repeated -> {})
        .run(
            "write the final IR",
            input,
            "-fno-discard-value-names",
            "-S",
            "-emit-llvm",
            "-o",
            text);
    if (listener != null) {
      listener.accept(new FinalIr(clang.executable(), codeObject, text));
    } else {
      clang.runProgram(
          FinalIr.program().orElseThrow(),
          "take the final IR",
          clang.executable(),
          codeObject,
          text);
    }
  }

  private List<String> unitFlags(Path source) throws IOException {
    // clang's own id hashes the command, whose temporary folder would make every image differ.
    UUID content = UUID.nameUUIDFromBytes(Files.readAllBytes(source));
    List<String> flags = new ArrayList<>();
    flags.add("-cuid=" + content + "-" + request.sources().indexOf(source));
    // A static function is known by its file's name, which must then tell the files apart.
    List<Path> names = request.sources().stream().map(Path::getFileName).toList();
    if (Collections.frequency(names, source.getFileName()) > 1) {
      flags.addAll(List.of("-Xclang=-main-file-name", "-Xclang=" + source));
    }
    return flags;
  }

  private void publish(Path image, Path output) throws IOException {
    Path partial = output.resolveSibling("." + folder.getFileName() + ".tmp");
    try {
      Path parent = output.toAbsolutePath().getParent();
      if (parent != null && !Files.isDirectory(parent)) {
        Files.createDirectories(parent);
      }
      if (Files.exists(output) && !Files.isRegularFile(output)) {
        Files.write(output, Files.readAllBytes(image)); // A device or pipe must not be replaced.
      } else {
        Files.write(partial, Files.readAllBytes(image));
        Files.move(partial, output, StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException e) {
      if (Files.exists(partial)) {
        Files.delete(partial);
      }
      throw new CompileException("Cannot write " + output + " (" + e + ").", e);
    }
  }

  @Override
  public void close() throws IOException {
    work.close();
  }
}
