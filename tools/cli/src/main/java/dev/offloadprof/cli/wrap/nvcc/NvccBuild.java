package dev.offloadprof.cli.wrap.nvcc;

import static java.util.Objects.requireNonNull;

import dev.offloadprof.cli.wrap.CompilerCommand;
import dev.offloadprof.cli.wrap.Programs;
import dev.offloadprof.compiler.Mode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One run of nvcc, with a script of ours standing in for three of its tools.
 *
 * <p>The steps that {@code --dryrun} lists cannot all be replayed: nvcc writes dependency files and
 * runs its threads itself. So nvcc stays in charge. It would put its own tools first on the PATH,
 * so it is told to skip its {@code nvcc.profile}, and is given the variables that this sets.
 */
public final class NvccBuild {
  private static final List<String> TOOLS = List.of("cicc", "ptxas", "fatbinary");
  private static final String LAST_FLAGS = "NVCC_APPEND_FLAGS";

  private final CompilerCommand nvcc;
  private final Programs programs;

  public NvccBuild(CompilerCommand nvcc, Programs programs) {
    // nvcc would look for its own folder on the PATH, which we change.
    this.nvcc = nvcc.resolved();
    this.programs = programs;
  }

  /** Returns nvcc's exit code. With no mode, the kernels get a profile. */
  public int run(Optional<Mode> mode) throws IOException {
    if (nvcc.has("--dryrun", "-dryrun", "--fdevice-syntax-only", "-fdevice-syntax-only")) {
      return programs.run(nvcc.words());
    }
    // With several threads, the dry run of an early CUDA 12 fails.
    String lastFlags = System.getenv().getOrDefault(LAST_FLAGS, "") + " --threads=1";
    Programs.Result listed =
        programs.capture(nvcc.words("--dryrun"), Map.of(LAST_FLAGS, lastFlags));
    DryRun plan = new DryRun(listed.text());
    if (!plan.compilesDeviceCode()) {
      int exitCode = programs.run(nvcc.words());
      if (exitCode == 0 && !listed.succeeded()) {
        System.err.println(
            "offloadprof: warning: these kernels do not count, since the command fails with --dryrun");
      }
      return exitCode;
    }
    if (mode.isPresent() && !(mode.get() instanceof Mode.Coverage)) {
      throw new IOException(
          "nvcc cannot optimise with a profile, so --pgo and --use need clang as the CUDA compiler."
              + " With nvcc, give --coverage, or no option for a profile of the instructions.");
    }
    return compile(plan, mode.isPresent());
  }

  private int compile(DryRun plan, boolean coverage) throws IOException {
    List<String> options = new ArrayList<>(List.of("--dont-use-profile"));
    if (!coverage && !plan.hasLineInformation()) {
      options.add("--generate-line-info");
    }
    if (nvcc.has("-v", "--verbose")) {
      // CMake finds the toolkit by these lines.
      plan.variables().forEach((name, value) -> System.err.println("#$ " + name + "=" + value));
    }
    Path calls = Files.createDirectory(programs.folder().resolve("calls"));
    int exitCode = -1;
    try {
      exitCode = programs.run(nvcc.words(options), environment(plan, coverage, calls));
    } finally {
      if (exitCode != 0 && !plan.lastTool().equals("fatbinary")) {
        removeOutputs(ToolCall.readAll(calls, plan.lastTool()));
      }
    }
    if (exitCode == 0 && ToolCall.readAll(calls, plan.lastTool()).isEmpty()) {
      throw new IOException(
          nvcc.program()
              + " did not look for its tools on the PATH, so its output does not count. Remove that"
              + " output, and name the toolkit's own nvcc in place of any script around it.");
    }
    return exitCode;
  }

  private Map<String, String> environment(DryRun plan, boolean coverage, Path calls)
      throws IOException {
    Map<String, String> variables = new HashMap<>(plan.variables());
    String path = variables.getOrDefault("PATH", System.getenv().getOrDefault("PATH", ""));
    String ciccFolder = variables.getOrDefault("CICC_PATH", System.getenv("CICC_PATH"));
    String standIns = writeStandIns().toString();
    variables.put("PATH", standIns + ":" + path);
    variables.put("CICC_PATH", standIns);
    variables.put("TMPDIR", programs.folder().toString());
    variables.put("CCACHE_DISABLE", "1"); // nvcc may be a link to ccache.

    variables.put("OFFLOADPROF_CALLS", calls.toString());
    variables.put("OFFLOADPROF_TOOL_PATH", path);
    variables.put("OFFLOADPROF_CICC", ciccFolder == null ? "cicc" : ciccFolder + "/cicc");
    variables.put("OFFLOADPROF_LAST_TOOL", plan.lastTool());
    variables.put("OFFLOADPROF_STEP_JAVA", System.getProperty("java.home") + "/bin/java");
    variables.put("OFFLOADPROF_STEP_HEAP", (Runtime.getRuntime().maxMemory() >> 20) + "m");
    variables.put("OFFLOADPROF_STEP_CLASS_PATH", System.getProperty("java.class.path"));
    variables.put("OFFLOADPROF_STEP_CLASS", CountingStep.class.getName());
    variables.put("OFFLOADPROF_STEP_MODE", coverage ? CountingStep.COVERAGE : "profile");
    return variables;
  }

  private Path writeStandIns() throws IOException {
    Path folder = Files.createDirectory(programs.folder().resolve("bin"));
    for (String tool : TOOLS) {
      Path script = folder.resolve(tool);
      try (InputStream text = requireNonNull(getClass().getResourceAsStream("stand-in.sh"))) {
        Files.copy(text, script);
      }
      Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
      if (!Files.isExecutable(script) || folder.toString().contains(":")) {
        throw new IOException(
            programs.folder().getParent()
                + ": programs cannot be run from here; set TMPDIR to another folder");
      }
    }
    return folder;
  }

  /** With -ptx or -cubin the tool has written the build's output, which may lack its counters. */
  private static void removeOutputs(List<ToolCall> calls) throws IOException {
    for (ToolCall call : calls) {
      Optional<Path> output = call.valueOf("-o").map(Path::of);
      if (output.isPresent() && Files.isRegularFile(output.get(), LinkOption.NOFOLLOW_LINKS)) {
        Files.delete(output.get());
      }
    }
  }
}
