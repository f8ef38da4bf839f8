package dev.offloadprof.bench;

import static java.util.stream.Collectors.joining;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.FinalIr;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.testing.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The size of the counted kernels for AMD's GPUs, in place of their time. */
final class AmdRow implements Row {
  private static final List<String> GPUS = List.of("gfx942", "gfx1100");
  private static final List<Mode> MODES = List.of(Mode.PLAIN, Mode.PGO, Mode.COVERAGE);

  @Override
  public String name() {
    return "amd";
  }

  @Override
  public String run(Path folder) throws IOException {
    Path source = BenchKernel.unpack("kernels.cu", folder);
    List<String> headings = new ArrayList<>(List.of("Kernel"));
    List<List<String>> rows =
        BenchKernel.ALL.stream()
            .<List<String>>map(kernel -> new ArrayList<>(List.of(kernel.name())))
            .toList();
    for (String gpu : GPUS) {
      headings.addAll(List.of(gpu + " registers", "Instructions"));
      List<String> builds = new ArrayList<>();
      for (Mode mode : MODES) {
        KernelCompiler.find()
            .onFinalIr(built -> builds.add(assemblyOf(built, gpu)))
            .compile(
                CompileRequest.of(source, mode, gpu).withClangFlags("-nogpuinc"),
                folder.resolve("kernels.hsaco"));
      }
      for (List<String> row : rows) {
        List<String> code =
            builds.stream()
                .map(all -> find(all, "\n" + row.getFirst() + ":(.*?; NumVgprs: \\d+)"))
                .toList();
        row.add(
            code.stream().map(text -> find(text, "; NumVgprs: (\\d+)")).collect(joining(" / ")));
        row.add(
            code.stream()
                .map(
                    text ->
                        String.valueOf(
                            text.lines().filter(line -> line.matches("\t[a-z].*")).count()))
                .collect(joining(" / ")));
      }
    }
    Table table = new Table(headings.toArray(String[]::new));
    rows.forEach(row -> table.add(row.toArray()));
    return "Vector registers and static instructions, as plain / PGO / coverage.\n\n" + table;
  }

  private static String assemblyOf(FinalIr built, String gpu) {
    return Command.of(
            built.clang(), "--target=amdgcn-amd-amdhsa", "-mcpu=" + gpu, "-nogpulib", "-O2")
        .with("-Xclang=-disable-llvm-passes", "-S", built.text(), "-o", "-")
        .succeed()
        .out();
  }

  private static String find(String text, String pattern) {
    return Pattern.compile(pattern, Pattern.DOTALL)
        .matcher(text)
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }
}
