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
  private static final Pattern PTX_VERSION = Pattern.compile("[\",](\\+ptx\\d+)[\",]");

  private static final Set<String> WRITE_NO_CODE =
      Set.of("-E", "-M", "-MM", "-###", "-fsyntax-only");

  /** Their file would name the temporary folder, and only the last source. */
  private static final Set<String> WRITE_DEPENDENCIES = Set.of("-MD", "-MMD");

  /** Counting calls look costly to the unroller, though the rewriting will make them cheap. */
  private static final List<String> UNROLL_DESPITE_CALLS = List.of("-mllvm=-unroll-threshold=600");

  private final Clang clang;
  private final CompileRequest request;
  private final Vendor vendor;
  private final UserFlags user;
  private final WorkFolder work;
  private final Path folder;

  private Build(Clang clang, CompileRequest request, WorkFolder work) {
    this.clang = clang.in(work);
    this.request = request;
    this.vendor = Vendor.of(request.architectures().get(0));
    this.user = UserFlags.sort(request.clangFlags());
    this.work = work;
    this.folder = work.path();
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
    List<Path> images = new ArrayList<>();
    for (String architecture : request.architectures()) {
      images.add(codeObject(architecture, otherRuntime));
    }
    publish(bare ? images.get(0) : bundle(images), output);
  }

  private boolean needsRuntime() {
    return request.isInstrumented() && clang.callsDeviceRuntime();
  }

  IrModule optimisedIr(String architecture) throws IOException {
    DeviceSources sources = DeviceSources.unpack(include());
    List<String> flags = new ArrayList<>(List.of("--offload-arch=" + architecture, "-O2"));
    flags.addAll(List.of("--offload-device-only", "--no-gpu-bundle-output", "-emit-llvm"));
    flags.add("-Wno-unused-command-line-argument");
    flags.addAll(DeviceFlags.sdk(clang, request, sources));
    flags.addAll(DeviceFlags.profile(clang, request));
    if (needsRuntime()) {
      flags.addAll(List.of("-include", sources.path("convergent.h")));
      flags.addAll(UNROLL_DESPITE_CALLS);
    }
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

    Path first = request.sources().get(0);
    Path ir = folder.resolve("first.ll");
    clang.run("compile " + first, unitFlags(first), flags, first, "-S", "-o", ir);
    List<String> others = new ArrayList<>();
    for (Path source : request.sources().subList(1, request.sources().size())) {
      Path bitcode = folder.resolve(others.size() + ".bc");
      clang.run("compile " + source, unitFlags(source), flags, source, "-c", "-o", bitcode);
      others.addAll(List.of("-Xclang", "-mlink-bitcode-file", "-Xclang", bitcode.toString()));
    }
    if (!others.isEmpty()) {
      List<String> target =
          backEndFlags(architecture, new IrModule(Files.readString(ir, ISO_8859_1)));
      List<String> tuning =
          needsRuntime() ? UNROLL_DESPITE_CALLS : DeviceFlags.speculation(request);
      Path linked = folder.resolve("linked.ll");
      clang.run("link the sources", tuning, target, others, ir, "-S", "-emit-llvm", "-o", linked);
      ir = linked;
    }
    String text = Files.readString(ir, ISO_8859_1);
    IrModule module = new IrModule(isCoverage ? record.addTo(text, request.sources()) : text);
    if (needsRuntime()) {
      RuntimeGlobals.define(module, request.samplingBits());
    }
    return module;
  }

  private Path codeObject(String architecture, @Nullable Path otherRuntime) throws IOException {
    IrModule module = optimisedIr(architecture);
    List<String> target = backEndFlags(architecture, module);
    List<String> passes = List.of("-Xclang", "-disable-llvm-passes");
    if (needsRuntime()) {
      if (otherRuntime == null) {
        CounterRewriter.rewrite(module, request.registerCounters());
      }
      if (vendor == Vendor.NVIDIA) {
        PtxFixes.apply(module);
      }
      if (vendor == Vendor.NVIDIA && otherRuntime == null) {
        RegisterLimits.apply(module);
      }
      Path runtime =
          runtime(target, requireNonNullElse(otherRuntime, include().resolve("runtime.c")));
      passes = List.of("-Xclang", "-mlink-builtin-bitcode", "-Xclang", runtime.toString());
    }
    Path input = Files.writeString(folder.resolve("final.ll"), module.text(), ISO_8859_1);
    Path image = folder.resolve(request.architectures().indexOf(architecture) + ".image");
    String task = "generate code for " + architecture;
    if (vendor == Vendor.NVIDIA) {
      clang.run(task, target, passes, input, "-S", "-o", image);
    } else {
      Path object = folder.resolve("final.o");
      clang.run(task, target, passes, input, "-c", "-o", object);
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

  private Path include() {
    return folder.resolve("include");
  }

  private Path runtime(List<String> target, Path source) throws IOException {
    Path bitcode = folder.resolve("runtime.bc");
    List<String> options = List.of("-O2", "-ffreestanding", "-fconvergent-functions", "-emit-llvm");
    List<Object> files = List.of("-I", include(), source, "-c", "-o", bitcode);
    clang.run("compile the device runtime", target, options, files);
    return bitcode;
  }

  private List<String> backEndFlags(String architecture, IrModule module) throws IOException {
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
    flags.addAll(user.backEnd());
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
