package dev.offloadprof.cli;

import dev.offloadprof.cli.wrap.CompilerCommand;
import dev.offloadprof.cli.wrap.Programs;
import dev.offloadprof.cli.wrap.clang.ClangBuild;
import dev.offloadprof.cli.wrap.nvcc.NvccBuild;
import dev.offloadprof.compiler.Mode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "wrap",
    modelTransformer = RunCommand.StopAtApplication.class,
    description = "Run a build's compiler so that the kernels it compiles count.",
    customSynopsis = "offloadprof wrap [--coverage|--pgo|--use FILE] COMPILER ARGUMENT...",
    footer = {
      "  cmake -B build '-DCMAKE_HIP_COMPILER_LAUNCHER=offloadprof;wrap;--coverage'",
      "  cmake -B build '-DCMAKE_CUDA_COMPILER_LAUNCHER=offloadprof;wrap;--coverage'",
      "  make NVCC='offloadprof wrap nvcc'",
      "  make HIPCXX='offloadprof wrap --use kernels.profdata hipcc'",
      "",
      "Without an option, nvcc's kernels get a profile of their instructions, and clang's count as",
      "with --pgo. A command that compiles no device code runs unchanged."
    })
final class WrapCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Option(names = "--coverage", description = "Count lines and branches, for reports.")
  private boolean coverage;

  @Option(names = "--pgo", description = "Count for --use. Not with nvcc.")
  private boolean pgo;

  @Option(
      names = "--use",
      paramLabel = "FILE",
      description = "Optimise with a profile from 'offloadprof merge'. Not with nvcc.")
  private @Nullable Path profile;

  @Parameters(
      arity = "1..*",
      paramLabel = "COMPILER ARGUMENT",
      description = "hipcc, amdclang++, clang++ or nvcc, with its arguments.")
  private List<String> words = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    Optional<Mode> mode = mode();
    CompilerCommand compiler = CompilerCommand.of(words);
    try (Programs programs = new Programs()) {
      Signals.handle(programs::stop, () -> programs.stop("TERM"));
      return switch (compiler.family(programs)) {
        case NVCC -> new NvccBuild(compiler, programs).run(mode);
        case CLANG -> new ClangBuild(compiler, programs, Terminal.isTerminal()).run(mode.orElse(Mode.PGO));
        case OTHER -> programs.run(compiler.words());
      };
    } catch (Programs.Stopped stopped) {
      return stopped.exitCode();
    }
  }

  private Optional<Mode> mode() {
    if (Stream.of(coverage, pgo, profile != null).filter(isSet -> isSet).count() > 1) {
      throw new ParameterException(
          command.commandLine(), "give only one of --coverage, --pgo and --use");
    }
    if (profile != null) {
      return Optional.of(Mode.use(profile));
    }
    return Optional.ofNullable(coverage ? Mode.COVERAGE : pgo ? Mode.PGO : null);
  }
}
