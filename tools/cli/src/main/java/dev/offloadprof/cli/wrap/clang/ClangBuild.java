package dev.offloadprof.cli.wrap.clang;

import dev.offloadprof.cli.wrap.CompilerCommand;
import dev.offloadprof.cli.wrap.CubinAttributes;
import dev.offloadprof.cli.wrap.Programs;
import dev.offloadprof.compiler.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One run of clang, or of a script such as hipcc around it, with us in the driver's place. */
public final class ClangBuild {
  /** Ends the name of a file that the driver writes itself, and removes again. */
  private static final String LINKER_SCRIPT = ".mcin";

  private final CompilerCommand clang;
  private final Programs programs;
  private final boolean writesToTerminal;
  private final FinalIrs finalIrs;

  public ClangBuild(CompilerCommand clang, Programs programs, boolean writesToTerminal) {
    this.clang = clang;
    this.programs = programs;
    this.writesToTerminal = writesToTerminal;
    this.finalIrs = new FinalIrs(programs);
  }

  /** Returns the exit code that clang would. */
  public int run(Mode mode) throws IOException {
    if (clang.has("-###")) {
      return programs.run(clang.words());
    }
    Listing listing = list();
    if (listing.hasErrors() || listing.jobs().stream().noneMatch(Job::compilesDeviceSource)) {
      return programs.run(clang.words());
    }
    boolean isVerbose = clang.has("-v", "--verbose");
    (isVerbose ? listing.otherLines() : listing.diagnostics()).forEach(System.err::println);

    SdkHeaders headers = new SdkHeaders(programs.folder());
    for (Job job : withLinkerScript(listing).jobs()) {
      if (isVerbose) {
        System.err.println(job);
      }
      int exitCode = -1;
      try {
        exitCode = run(headers.addTo(job), mode);
      } finally {
        headers.removeFromDependencies(job);
        if (exitCode != 0) {
          removeOutput(job);
        }
        programs.checkRunning();
      }
      if (exitCode != 0) {
        return failed(job, exitCode);
      }
    }
    return 0;
  }

  private Listing list(String... more) throws IOException {
    List<String> options = new ArrayList<>(List.of("-###"));
    options.addAll(List.of(more));
    if (writesToTerminal && System.getenv().getOrDefault("NO_COLOR", "").isEmpty()) {
      options.add("-fcolor-diagnostics"); // The driver sees only our pipe.
    }
    // The jobs' files are then in a folder that nobody else can write to.
    Map<String, String> variables = Map.of("TMPDIR", programs.folder().toString());
    return Listing.parse(programs.capture(clang.words(options), variables).text());
  }

  /** A link of relocatable HIP code embeds the image by assembling a script. */
  private Listing withLinkerScript(Listing listing) throws IOException {
    if (linkerScriptOf(listing).isEmpty()) {
      return listing;
    }
    Listing again = list("-fhip-dump-offload-linker-script");
    Files.writeString(
        Path.of(linkerScriptOf(again).orElseThrow()), again.linkerScript(), Programs.NATIVE);
    return again;
  }

  private static Optional<String> linkerScriptOf(Listing listing) {
    return listing.jobs().stream()
        .flatMap(job -> job.words().stream())
        .filter(word -> word.endsWith(LINKER_SCRIPT))
        .findFirst();
  }

  private int run(Job job, Mode mode) throws IOException {
    if (job.compilesDeviceSource() && DeviceJob.canCount(job)) {
      return new DeviceJob(job, programs, finalIrs).run(mode, clang.arguments());
    } else if (job.compilesDeviceSource()) {
      System.err.printf(
          "offloadprof: warning: the kernels of %s do not count as %s. Name a GPU with"
              + " --offload-arch.%n",
          job.input(), job.valueOf("-triple").orElse(""));
    } else if (job.programName().equals("ptxas") && job.has("-c") && !(mode instanceof Mode.Use)) {
      return assembleRelocatable(job);
    }
    int exitCode = programs.run(job.words());
    if (exitCode == 0) {
      finalIrs.follow(job);
    }
    return exitCode;
  }

  /**
   * A separately compiled function gives its registers to every kernel that calls it, and with 32
   * any launch fits. The limit must not stay in the cubin, or nvlink would hold libraries to it.
   */
  private int assembleRelocatable(Job ptxas) throws IOException {
    int exitCode = programs.run(ptxas.inserting(1, List.of("-maxrregcount=32")).words());
    if (exitCode == 0) {
      Path cubin = Path.of(ptxas.output().orElseThrow());
      Files.write(cubin, new CubinAttributes(Files.readAllBytes(cubin)).withoutLimits());
    }
    return exitCode;
  }

  private static void removeOutput(Job job) throws IOException {
    Optional<Path> output = job.output().filter(name -> !name.equals("-")).map(Path::of);
    if (output.isPresent() && Files.isRegularFile(output.get(), LinkOption.NOFOLLOW_LINKS)) {
      Files.delete(output.get());
    }
  }

  /** The compiler proper explains itself. Of other tools, the driver says which one failed. */
  private int failed(Job job, int exitCode) {
    if (exitCode != 1 || !(job.has("-cc1") || job.has("-cc1as"))) {
      String name = job.programName();
      String tool =
          job.has("elf64_amdgpu")
              ? "amdgcn-link"
              : name.matches("(.*-)?ld(\\..*)?|clang-linker-wrapper") ? "linker" : name;
      System.err.printf(
          "%s: error: %s command failed with exit code %d (use -v to see invocation)%n",
          clang.programName().contains("clang") ? clang.programName() : "clang++", tool, exitCode);
    }
    return exitCode;
  }
}
