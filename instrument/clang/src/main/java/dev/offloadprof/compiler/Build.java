package dev.offloadprof.compiler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.offloadprof.compiler.internal.CounterRewriter;
import dev.offloadprof.compiler.internal.PtxFixes;
import dev.offloadprof.compiler.internal.RegisterLimits;
import dev.offloadprof.compiler.internal.RuntimeGlobals;
import dev.offloadprof.compiler.internal.ir.Entity;
import dev.offloadprof.compiler.internal.ir.Entity.Kind;
import dev.offloadprof.compiler.internal.ir.IrModule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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

  private Build(Clang clang, CompileRequest request, WorkFolder work) throws IOException {
    this.clang = clang.in(work);
    this.request = request;
    this.vendor = Vendor.of(request.architectures().get(0));
    this.user = UserFlags.sort(request.clangFlags());
    this.work = work;
    this.folder = work.path();
    this.sources = DeviceSources.unpack(folder.resolve("include"));
  }

  static Build start(Clang clang, CompileRequest request) throws IOException {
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
    return new Build(clang, request, new WorkFolder());
  }

  void writeImage(Path output, @Nullable Path otherRuntime) throws IOException {
    for (Path source : request.sources()) {
      if (Files.exists(output) && Files.isSameFile(source, output)) {
        throw new CompileException("The output " + output + " is a source. Name another file.");
      }
    }
    boolean bare = vendor == Vendor.NVIDIA || user.has("--no-gpu-bundle-output");
    if (bare && request.architectures().size() > 1) {
      throw new CompileException(
          "Several architectures need a bundle. Leave out --no-gpu-bundle-output.");
    }
    for (String flag : user.hostOnly()) {
      clang.warn(flag + " is kept off device code, whose profile --coverage and --use decide");
    }
    DeviceFlags.warnOfNoMcdc(clang, request);
    List<Path> images = new ArrayList<>();
    for (String architecture : request.architectures()) {
      images.add(codeObject(architecture, otherRuntime));
    }
    publish(bare ? images.get(0) : bundle(images), output);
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
    flags.addAll(DeviceFlags.sdk(clang, request, sources));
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
    flags.addAll(List.of("-x", vendor.language));
    String text = Files.readString(compileAndLink(flags, step), ISO_8859_1);
    return new IrModule(isCoverage ? record.addTo(text, request.sources()) : text);
  }

  private Path compileAndLink(List<String> flags, DeviceStep step) throws IOException {
    Path first = request.sources().get(0);
    Path ir = folder.resolve("first.ll");
    clang.run("compile " + first, unitFlags(first), flags, first, "-S", "-o", ir);
    if (request.sources().size() == 1) {
      return ir;
    }
    List<String> target = step.targetFlags(normalise(ir, step));
    List<Object> others = new ArrayList<>();
    for (Path source : request.sources().subList(1, request.sources().size())) {
      Path bitcode = folder.resolve(others.size() + ".bc");
      if (step.changesUnits()) {
        Path text = folder.resolve("other.ll");
        clang.run("compile " + source, unitFlags(source), flags, source, "-S", "-o", text);
        normalise(text, step);
        List<String> assemble = List.of("-Xclang=-disable-llvm-passes", "-emit-llvm", "-c");
        clang.run("assemble " + source, target, assemble, text, "-o", bitcode);
      } else {
        clang.run("compile " + source, unitFlags(source), flags, source, "-c", "-o", bitcode);
      }
      others.add(List.of("-Xclang", "-mlink-bitcode-file", "-Xclang", bitcode));
    }
    Path linked = folder.resolve("linked.ll");
    List<Object> files = List.of(ir, "-S", "-emit-llvm", "-o", linked);
    clang.run("link the sources", step.linkFlags(), target, others, files);
    return linked;
  }

  private static IrModule normalise(Path ir, DeviceStep step) throws IOException {
    IrModule unit = new IrModule(Files.readString(ir, ISO_8859_1));
    step.normalise(unit);
    Files.writeString(ir, unit.text(), ISO_8859_1);
    return unit;
  }

  private Path codeObject(String architecture, @Nullable Path otherRuntime) throws IOException {
    DeviceStep step = step(architecture);
    DeviceStep.Rewritten code =
        otherRuntime == null
            ? step.rewrite(optimisedIr(architecture, step))
            : step.withRuntime(instrumentedIr(architecture), otherRuntime);
    List<Object> input = List.of(code.target(), code.passes(), code.ir());
    Path image = folder.resolve(request.architectures().indexOf(architecture) + ".image");
    String task = "generate code for " + architecture;
    if (vendor == Vendor.NVIDIA) {
      clang.run(task, input, "-S", "-o", image);
    } else {
      Path object = folder.resolve("final.o");
      clang.run(task, input, "-c", "-o", object);
      List<String> options = List.of("-shared", "--no-undefined", "--build-id");
      clang.runTool("ld.lld", "link the kernels", options, user.linker(), object, "-o", image);
    }
    return image;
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

  private Path bundle(List<Path> images) throws IOException {
    Path bundle = folder.resolve("bundle");
    StringBuilder targets = new StringBuilder("-targets=host-x86_64-unknown-linux-gnu");
    for (String name : request.architectures()) {
      targets.append(",hipv4-" + vendor.triple + "--" + name);
    }
    clang.runTool(
        "clang-offload-bundler",
        "bundle the code objects",
        List.of("-type=o", "-bundle-align=4096", targets, "-output=" + bundle),
        user.has("--offload-compress") ? List.of("-compress") : List.of(),
        "-input=" + Files.createFile(folder.resolve("host")),
        images.stream().map(image -> "-input=" + image).toList());
    return bundle;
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
