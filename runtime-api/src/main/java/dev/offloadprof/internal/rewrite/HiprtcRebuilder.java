package dev.offloadprof.internal.rewrite;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.format.internal.shared.FileErrors;
import dev.offloadprof.format.internal.shared.UncountedNote;
import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.output.SourceFolders;
import dev.offloadprof.internal.output.UncountedOutput;
import dev.offloadprof.internal.settings.Setting;
import dev.offloadprof.internal.settings.Settings;
import dev.offloadprof.ptx.KernelSelection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * hiprtc cannot add counters, so what it compiled is built again with clang when the application
 * loads it. For one thread.
 */
final class HiprtcRebuilder {
  /** An application may compile for ever, and most load at once what they have compiled. */
  private static final int MOST_PROGRAMS = 1024;

  /** The symbol of a kernel's descriptor. */
  private static final Pattern KERNEL = Pattern.compile("(?<=\0)([\\w$.]++)(?<=\\.kd)\0");

  /** By their handles. */
  private final Map<String, HiprtcProgram> open = new HashMap<>();

  /** By the fingerprints of their code, the oldest first. */
  private final Map<Long, HiprtcProgram> compiled = new LinkedHashMap<>();

  /** Empty for those that failed. */
  private final Map<Long, Optional<byte[]>> rebuilt = new HashMap<>();

  /** For each architecture, why nothing can be built for it, if that is so. */
  private final Map<String, Optional<String>> obstacles = new HashMap<>();

  private final KernelSelection selection;
  private final UncountedOutput uncounted;
  private final SourceFolders folders;
  private byte[] builtinHeader = {};

  HiprtcRebuilder(Settings settings, UncountedOutput uncounted, Log log) {
    this.selection =
        new KernelSelection(settings.regex(Setting.INCLUDE), settings.regex(Setting.EXCLUDE));
    this.uncounted = uncounted;
    this.folders = new SourceFolders(settings, log);
  }

  /** See {@code request_hiprtc}. A program of a library that is left alone was never created. */
  void note(String step, String handle, List<byte[]> parts) {
    HiprtcProgram program = open.get(handle);
    if (step.equals("created")) {
      open.put(handle, new HiprtcProgram(parts));
    } else if (program != null && step.equals("named")) {
      program.addExpression(new String(parts.get(0), UTF_8));
    } else if (program != null && step.equals("compiled")) {
      noteCompiled(program, parts);
    } else {
      open.remove(handle);
    }
  }

  private void noteCompiled(HiprtcProgram program, List<byte[]> parts) {
    if (!Arrays.equals(builtinHeader, parts.get(1))) {
      builtinHeader = parts.get(1); // It is large, and all programs share one copy.
    }
    program.setCompiled(
        builtinHeader, parts.stream().skip(2).map(option -> new String(option, UTF_8)).toList());
    if (parts.get(0).length == 0) {
      giveUp(program, "it was compiled with -fgpu-rdc, for hiprtc's linker");
      return;
    }
    compiled.put(CodeObject.fingerprint(parts.get(0)), program);
    if (compiled.size() > MOST_PROGRAMS) {
      Long oldest = compiled.keySet().iterator().next();
      compiled.remove(oldest);
      rebuilt.remove(oldest);
    }
  }

  /** Empty if the image stays as it is. */
  Optional<byte[]> rebuild(byte[] image) {
    long fingerprint = CodeObject.fingerprint(image);
    HiprtcProgram program = compiled.get(fingerprint);
    return program == null || kernelsIn(image).stream().noneMatch(selection::selects)
        ? Optional.empty()
        : rebuilt.computeIfAbsent(fingerprint, absent -> build(program, image));
  }

  void notLoaded(byte[] image) {
    long fingerprint = CodeObject.fingerprint(image);
    HiprtcProgram program = compiled.get(fingerprint);
    if (program != null) {
      rebuilt.put(fingerprint, Optional.empty());
      giveUp(program, "HIP refused the build with counters");
    }
  }

  private Optional<byte[]> build(HiprtcProgram program, byte[] image) {
    try (SourceFolders.Folder folder = folders.open(program.fingerprint())) {
      String architecture = Images.parse(image).codeObjects().get(0).architecture();
      Optional<CoverageCompiler> compiler =
          ServiceLoader.load(CoverageCompiler.class, getClass().getClassLoader()).findFirst();
      Optional<String> obstacle =
          obstacles.computeIfAbsent(architecture, absent -> obstacle(compiler, architecture));
      if (obstacle.isPresent()) {
        // One note stands for all programs, and so there is one warning.
        uncounted.add(0, new UncountedNote("the kernels that hiprtc compiles", obstacle.get()));
        return Optional.empty();
      }
      byte[] counting = compile(compiler.orElseThrow(), program, architecture, folder.path());
      if (kernelsIn(counting).containsAll(kernelsIn(image))) {
        return Optional.of(counting);
      }
      giveUp(program, "clang gave its kernels other names than hiprtc did");
    } catch (IOException | InvalidPathException e) {
      giveUp(program, startOf(e));
    }
    return Optional.empty();
  }

  private static Optional<String> obstacle(
      Optional<CoverageCompiler> compiler, String architecture) {
    if (compiler.isEmpty()) {
      return Optional.of(
          "the library cannot compile; start the profiler as the agent, from offloadprof.jar");
    }
    try (SourceFolders.Folder folder = SourceFolders.temporary()) {
      Path source =
          Files.writeString(
              folder.path().resolve("probe.hip"), "__attribute__((global)) void probe() {}\n");
      compiler.get().compile(source, architecture, List.of());
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of("no compiler that can add counters is at hand. " + startOf(e));
    }
  }

  private static byte[] compile(
      CoverageCompiler compiler, HiprtcProgram program, String architecture, Path folder)
      throws IOException {
    Path unit = program.saveIn(folder);
    IOException failure = null;
    for (List<String> flags : program.flagsIn(folder)) {
      try {
        return compiler.compile(unit, architecture, flags);
      } catch (IOException e) {
        failure = e;
      }
    }
    throw requireNonNull(failure);
  }

  private static Set<String> kernelsIn(byte[] elf) {
    return KERNEL
        .matcher(new String(elf, ISO_8859_1))
        .results()
        .map(symbol -> symbol.group(1).replaceFirst("\\.kd$", ""))
        .collect(Collectors.toSet());
  }

  /** A compiler's errors can go on for pages. */
  private static String startOf(Exception failure) {
    String message =
        failure instanceof IOException io
            ? FileErrors.describe(io)
            : String.valueOf(failure.getMessage());
    return message.lines().limit(6).collect(Collectors.joining(" ")).replaceFirst("\\.$", "");
  }

  private void giveUp(HiprtcProgram program, String cause) {
    uncounted.add(
        program.fingerprint(), new UncountedNote("the hiprtc program " + program.name(), cause));
  }
}
