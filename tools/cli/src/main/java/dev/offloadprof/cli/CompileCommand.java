package dev.offloadprof.cli;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "compile",
    modelTransformer = CompileCommand.PassUnknownOptions.class,
    description = "Compile HIP or CUDA kernels that count, or that use a profile.",
    footer = {
      "  offloadprof compile --coverage --offload-arch=gfx942 -o kernels.hsaco kernels.hip",
      "  offloadprof compile --offload-arch=sm_90 -O3 -o kernels.ptx kernels.cu",
      "  offloadprof compile --use kernels.profdata --offload-arch=sm_90 -O3 -o fast.ptx kernels.cu",
      "  clang++ $(offloadprof compile --print-flags --offload-arch=gfx942) -c jni.hip"
    })
final class CompileCommand implements Callable<Integer> {
  private static final Pattern SOURCE =
      Pattern.compile("(?is)[^-].*\\.(hip|cu|cuh|c|cpp|cc|cxx|c\\+\\+|h|hpp)");
  private static final Pattern TAKES_A_VALUE =
      Pattern.compile("-(-?include|i(system|quote|dirafter|macros)|mllvm|[DIUx]|X[\\w-]+|M[TQF])");
  private static final Pattern SAFE_IN_SHELL = Pattern.compile("[\\w@%+=:,./-]+");

  @Spec private CommandSpec command;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "OUT",
      description =
          "The image to write: .hsaco or .co for AMD; .ptx, .cubin or .fatbin for NVIDIA.")
  private @Nullable Path output;

  @Option(
      names = "--offload-arch",
      split = ",",
      paramLabel = "GPU",
      description = "One or more GPUs of one vendor, such as gfx942 or sm_90.")
  private List<String> architectures = new ArrayList<>();

  @Option(names = "--pgo", description = "Count for --use. This is the default.")
  private boolean pgo;

  @Option(names = "--coverage", description = "Count lines, branches and conditions, for reports.")
  private boolean coverage;

  @Option(
      names = "--use",
      paramLabel = "PROFILE",
      description = "Optimise with a profile from 'offloadprof merge', and count nothing.")
  private @Nullable Path profile;

  @Option(names = "--plain", description = "Neither count nor use a profile.")
  private boolean plain;

  @Option(
      names = "--sample",
      paramLabel = "N",
      description = "Count in only 1 workgroup in N, a power of two (default: 1, which is exact).")
  private int samplingPeriod = 1;

  @Option(
      names = "--register-counters",
      paramLabel = "N",
      description = "The most loop counters that a function keeps in registers (default: 16).")
  private int registerCounters = CompileRequest.DEFAULT_REGISTER_COUNTERS;

  @Option(
      names = "--print-flags",
      description = "Compile nothing; print the flags for a build that runs clang itself.")
  private boolean printFlags;

  @Option(
      names = "--clang",
      paramLabel = "CLANG",
      description = "The compiler (default: $OFFLOADPROF_CLANG, ROCm's, or from the PATH).")
  private @Nullable Path clang;

  @Option(names = "--verbose", description = "Show each command that is run.")
  private boolean verbose;

  @Parameters(
      paramLabel = "SOURCE|FLAG",
      description = "Sources (.hip, .cu, .cpp, .cc and the like). Everything else goes to clang.")
  private List<String> words = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    CompileRequest request = request();
    if (printFlags) {
      command.commandLine().getOut().println(forShell(compiler().flags(request)));
    } else if (output == null) {
      throw badArgument("name the image to write with -o");
    } else {
      compiler().compile(request, output);
    }
    return 0;
  }

  private CompileRequest request() {
    List<Path> sources = new ArrayList<>();
    List<String> flags = new ArrayList<>();
    String previous = "";
    for (String word : words) {
      if (isSource(word) && !TAKES_A_VALUE.matcher(previous).matches()) {
        sources.add(Path.of(word));
      } else {
        flags.add(word);
      }
      previous = word;
    }
    if (samplingPeriod < 1 || Integer.bitCount(samplingPeriod) != 1) {
      throw badArgument("--sample takes a power of two, such as 8, not " + samplingPeriod);
    }
    int bits = Integer.numberOfTrailingZeros(samplingPeriod);
    try {
      return new CompileRequest(sources, architectures, mode(), bits, registerCounters, flags);
    } catch (IllegalArgumentException e) {
      throw badArgument(String.valueOf(e.getMessage()));
    }
  }

  private static boolean isSource(String word) {
    return SOURCE.matcher(word).matches() || (!word.startsWith("-") && new File(word).isFile());
  }

  private Mode mode() {
    if (List.of(pgo, coverage, plain, profile != null).stream().filter(set -> set).count() > 1) {
      throw badArgument("give only one of --pgo, --coverage, --use and --plain");
    }
    if (profile != null) {
      return Mode.use(profile);
    }
    return coverage ? Mode.COVERAGE : plain ? Mode.PLAIN : Mode.PGO;
  }

  private KernelCompiler compiler() throws IOException {
    Terminal terminal = new Terminal(command.commandLine());
    KernelCompiler found = clang == null ? KernelCompiler.find() : KernelCompiler.using(clang);
    KernelCompiler compiler = found.onDiagnostics(text -> terminal.note(text.stripTrailing()));
    return verbose ? compiler.onCommand(line -> terminal.note(forShell(line))) : compiler;
  }

  private ParameterException badArgument(String message) {
    return new ParameterException(command.commandLine(), message);
  }

  private static String forShell(List<String> line) {
    return line.stream()
        .map(w -> SAFE_IN_SHELL.matcher(w).matches() ? w : "'" + w.replace("'", "'\\''") + "'")
        .collect(Collectors.joining(" "));
  }

  /** Keeps clang's flags, in their order, among the parameters. */
  static final class PassUnknownOptions implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec spec) {
      spec.parser()
          .unmatchedOptionsArePositionalParams(true)
          .posixClusteredShortOptionsAllowed(false);
      return spec;
    }
  }
}
