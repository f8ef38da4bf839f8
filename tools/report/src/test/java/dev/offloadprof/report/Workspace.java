package dev.offloadprof.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A folder with a copy of the test programs, and the tools to build and run them. */
record Workspace(Path folder) {

  static Workspace in(Path folder) throws IOException {
    try (Stream<Path> programs =
        Files.list(Toolchain.inProject("tools/report/src/test/resources/programs"))) {
      for (Path program : programs.toList()) {
        Files.copy(program, folder.resolve(program.getFileName()));
      }
    }
    return new Workspace(folder.toRealPath());
  }

  Path path(String name) {
    return folder.resolve(name);
  }

  /** Builds for the host with clang 22. */
  Path host(String output, Object... arguments) {
    String compiler =
        List.of(arguments).toString().matches(".*(\\.cpp|c\\+\\+).*") ? "clang++" : "clang";
    Command.of(Toolchain.llvm22(compiler), "-w", "-fprofile-instr-generate", "-fcoverage-mapping")
        .with(arguments)
        .with("-o", output)
        .in(folder)
        .succeed();
    return path(output);
  }

  /** Writes, builds and runs a program of one file. */
  ReportRequest ran(String name, String text, Object... flags) throws IOException {
    Files.createDirectories(path(name).getParent());
    Files.writeString(path(name), text);
    Path program = host("program", Stream.concat(Stream.of(name), Stream.of(flags)).toArray());
    return ReportRequest.of(run(program, "run.profraw")).withObjects(program);
  }

  Path kernel(Path clang, String source, String output, String... architectures)
      throws IOException {
    KernelCompiler.using(clang)
        .compile(
            CompileRequest.of(path(source), Mode.COVERAGE, architectures)
                .withClangFlags(
                    output.endsWith(".hsaco")
                        ? new String[] {"-nogpuinc", "--no-gpu-bundle-output"}
                        : new String[] {"-nogpuinc"}),
            path(output));
    return path(output);
  }

  /** Runs a host program, and returns the profile that it wrote. */
  Path run(Path program, String profile, Object... arguments) {
    Command.of(program).with(arguments).env("LLVM_PROFILE_FILE", path(profile)).succeed();
    return path(profile);
  }

  Path indexed(Path... profiles) {
    Path merged = path("merged.profdata");
    Command.of(Toolchain.llvm22("llvm-profdata"), "merge", List.of(profiles), "-o", merged)
        .succeed();
    return merged;
  }

  static String llvmCov(String format, Path indexed, Path... objects) {
    Command command =
        Command.of(Toolchain.llvm22("llvm-cov"), "export", "-format=" + format)
            .with("-instr-profile", indexed);
    for (Path object : objects) {
      command.with("-object", object);
    }
    return command.succeed().out();
  }

  /** The sources lie outside the working folder, so a rule that moves none admits them. */
  static CoverageReport load(ReportRequest request) throws ReportException {
    return load(request, _ -> {});
  }

  static CoverageReport load(ReportRequest request, Consumer<String> warnings)
      throws ReportException {
    List<String> roots = Stream.concat(request.sourceRoots().stream(), Stream.of("/=/")).toList();
    return CoverageReport.load(
        new ReportRequest(
            request.profiles(),
            request.objects(),
            roots,
            request.excludes(),
            request.allowMissingSources()),
        warnings);
  }

  static String render(ReportFormat format, ReportRequest request) throws IOException {
    return render(format, load(request));
  }

  static String render(ReportFormat format, CoverageReport report) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    report.write(format, out);
    return out.toString(UTF_8);
  }
}
