package dev.offloadprof.cli.wrap.clang;

import dev.offloadprof.cli.wrap.Programs;
import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.JobRewriter;
import dev.offloadprof.compiler.Mode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The compilation of one source for one GPU.
 *
 * <p>It first runs as planned, so that its warnings, errors and dependency file are those of the
 * user's own code: a counter can, for one, keep a loop from being unrolled as a pragma asks. Then
 * it runs quietly in two halves, with the IR rewritten between them.
 */
final class DeviceJob {
  /** A profile that the build asks for is the host's. */
  private static final String PROFILE_FLAGS =
      "-f(profile-(instrument|sample|update|arcs).*|coverage-(mapping|mcdc)|test-coverage)"
          + "|-coverage-(notes|data)-file=.*";

  /** The first run has written these. */
  private static final String SIDE_OUTPUTS =
      "-dependency-file|-serialize-diagnostic-file|-opt-record-file|-header-include-file";

  private static final String LINK_TIME_FLAGS = "-flto(=.*|-unit)?|-emit-llvm-uselists";

  private static final String LIBRARIES = "-mlink-(builtin-bitcode|bitcode-file)";

  private final Job job;
  private final Programs programs;
  private final FinalIrs finalIrs;
  private final Path folder;

  DeviceJob(Job job, Programs programs, FinalIrs finalIrs) throws IOException {
    this.job = job.without(PROFILE_FLAGS);
    this.programs = programs;
    this.finalIrs = finalIrs;
    this.folder = Files.createTempDirectory(programs.folder(), "device");
  }

  /** Whether counters exist for its kind of GPU. They do not for SPIR-V. */
  static boolean canCount(Job job) {
    return job.valueOf("-triple").orElse("").matches("(amdgcn|nvptx64)-.*")
        && job.valueOf("-target-cpu").isPresent();
  }

  /** Returns the exit code of the user's own compilation. */
  int run(Mode mode, List<String> driverArguments) throws IOException {
    if (job.input().equals("-")) {
      throw new IOException("device code cannot be read twice from standard input; name a file");
    }
    JobRewriter rewriter =
        new JobRewriter(Path.of(job.words().get(0)), request(mode, driverArguments), folder);
    if (mode instanceof Mode.Use) {
      int exitCode = programs.run(withFlags(rewriter.frontEndFlags(), job).words());
      if (exitCode == 0) {
        keepFinalIr(withFlags(rewriter.frontEndFlags(), quiet()));
      }
      return exitCode;
    }
    Path code = folder.resolve("code");
    int exitCode = programs.run(job.writing(code).words());
    if (exitCode == 0) {
      Optional<JobRewriter.Rewritten> rewritten = rewriter.rewrite(instrument(rewriter, mode));
      if (rewritten.isPresent()) {
        succeed("generate code with counters for", generating(rewritten.get()).writing(code));
      }
      keepFinalIr(rewritten.map(this::generating).orElseGet(this::quiet));
      publish(code);
    }
    return exitCode;
  }

  private CompileRequest request(Mode mode, List<String> driverArguments) throws IOException {
    List<String> features = job.valuesOf("-target-feature");
    List<String> flags = new ArrayList<>();
    for (String feature : List.of("wavefrontsize64", "cumode")) {
      if (features.contains("+" + feature)) {
        flags.add("-m" + feature);
      }
    }
    job.startingWith("-mcode-object-version=").ifPresent(flags::add);
    driverArguments.stream()
        .filter(flag -> flag.matches("-fno-coverage-mcdc|-f(coverage|file)-compilation-dir=.*"))
        .forEach(flags::add);
    try {
      return CompileRequest.of(Path.of(job.input()), mode, job.valueOf("-target-cpu").orElse(""))
          .withClangFlags(flags.toArray(String[]::new));
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private Path instrument(JobRewriter rewriter, Mode mode) throws IOException {
    Path ir = folder.resolve("instrumented.ll");
    Job toIr = asIr(quiet());
    if (mode instanceof Mode.Coverage && job.has("-fgpu-rdc")) {
      // A static function's counters are named after its file, and the linker keeps one of a name.
      toIr =
          toIr.plus(List.of("-main-file-name", Path.of(job.input()).toAbsolutePath().toString()));
    }
    toIr = withFlags(rewriter.frontEndFlags(), toIr);
    if (mode instanceof Mode.Coverage) {
      Path unoptimised = folder.resolve("unoptimised.ll");
      succeed("instrument", toIr.plus(List.of("-disable-llvm-passes")).writing(unoptimised));
      rewriter.addWaveProbes(unoptimised);
      Programs.Result rest =
          programs.capture(
              toIr.withoutPairs(LIBRARIES, ".*").writing(ir).readingIr(unoptimised).words());
      if (rest.succeeded()) {
        return ir;
      }
      System.err.println("offloadprof: warning: " + rewriter.warningOfNoProbes(rest.text()));
    }
    succeed("instrument", toIr.writing(ir));
    return ir;
  }

  /** The vendor's libraries are in the IR already, and what is left of its symbols must stay. */
  private Job generating(JobRewriter.Rewritten rewritten) {
    return quiet()
        .without("-disable-llvm-passes")
        .withoutPairs(LIBRARIES, ".*")
        .withoutPairs("-mllvm", "-amdgpu-internalize-symbols")
        .plus(rewritten.flags())
        .readingIr(rewritten.ir());
  }

  private void keepFinalIr(Job generation) throws IOException {
    if (FinalIrs.wants(job)) {
      Path ir = folder.resolve("shown.ll");
      // Without names, clang gives one name to several values of a function that it has linked in.
      succeed(
          "write the final IR of", asIr(generation).without("-discard-value-names").writing(ir));
      finalIrs.add(job, ir);
    }
  }

  private static Job asIr(Job job) {
    return job.without(String.join("|", Job.ACTIONS) + "|-disable-llvm-passes|" + LINK_TIME_FLAGS)
        .plus(List.of("-emit-llvm"));
  }

  private Job quiet() {
    return job.withoutPairs(SIDE_OUTPUTS, ".*").without("-ftime-trace.*").plus(List.of("-w"));
  }

  /** LLVM refuses an option that it gets twice, so the user's own stays alone. */
  private static Job withFlags(List<String> flags, Job job) {
    List<String> given =
        job.valuesOf("-mllvm").stream().map(option -> option.replaceAll("^-+|=.*", "")).toList();
    Job ours = new Job(Stream.concat(Stream.of(""), flags.stream()).toList());
    for (String name : given) {
      ours = ours.withoutPairs("-mllvm", "-+\\Q" + name + "\\E(=.*)?");
    }
    return job.plus(ours.words().subList(1, ours.words().size()));
  }

  private void succeed(String task, Job step) throws IOException {
    Programs.Result result = programs.capture(step.words());
    if (!result.succeeded()) {
      throw new IOException(
          "%s could not %s %s, which it compiles without offloadprof. Build that file without wrap."
                  .formatted(job.programName(), task, job.input())
              + " It said:\n"
              + result.text().strip());
    }
  }

  private void publish(Path code) throws IOException {
    String output = job.output().orElse("-");
    if (output.equals("-")) {
      Files.copy(code, System.out);
      System.out.flush();
    } else {
      try (OutputStream out = Files.newOutputStream(Path.of(output))) {
        Files.copy(code, out);
      }
    }
  }
}
