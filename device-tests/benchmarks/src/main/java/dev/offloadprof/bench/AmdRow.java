package dev.offloadprof.bench;

import static java.util.stream.Collectors.joining;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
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
      List<String> notes = new ArrayList<>();
      List<String> code = new ArrayList<>();
      for (Mode mode : MODES) {
        Path image = folder.resolve("kernels.hsaco");
        KernelCompiler.find()
            .compile(
                CompileRequest.of(source, mode, gpu)
                    .withClangFlags("-nogpuinc", "--no-gpu-bundle-output"),
                image);
        notes.add(Command.of(Toolchain.llvm22("llvm-readelf"), "--notes", image).succeed().out());
        code.add(
            Command.of(Toolchain.llvm22("llvm-objdump"), "--disassemble", image).succeed().out());
      }
      for (List<String> row : rows) {
        String kernel = row.getFirst();
        row.add(
            notes.stream()
                .map(text -> find(text, "\\.symbol: +" + kernel + "\\.kd.*?\\.vgpr_count: +(\\d+)"))
                .collect(joining(" / ")));
        row.add(
            code.stream()
                .map(text -> String.valueOf(instructionsOf(kernel, text)))
                .collect(joining(" / ")));
      }
    }
    Table table = new Table(headings.toArray(String[]::new));
    rows.forEach(row -> table.add(row.toArray()));
    return "Vector registers and static instructions, as plain / PGO / coverage.\n\n" + table;
  }

  /** Padding is left out. */
  private static long instructionsOf(String kernel, String disassembly) {
    String code = find(disassembly, "<" + kernel + ">:\n(.*?)(\n\n|$)");
    return code.lines()
        .filter(line -> !line.matches("\\s*(s_nop 0|s_code_end|\\.\\.\\.).*"))
        .count();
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
