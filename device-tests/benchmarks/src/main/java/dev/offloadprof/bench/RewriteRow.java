package dev.offloadprof.bench;

import dev.offloadprof.ptx.PtxRewriter;
import dev.offloadprof.ptx.RewriteRequest;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.CudaToolkit;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;

/** What {@code instrument} adds to a load: rewriting Apache SystemDS's PTX, and assembling that. */
final class RewriteRow implements Row {
  private static final int ROUNDS = 9;
  private static final String GPU = "sm_90";

  @Override
  public String name() {
    return "rewrite";
  }

  /** Maven has unpacked the file from SystemDS's jar. */
  @Override
  public void prepare(Path folder) throws IOException {
    Files.copy(
        Toolchain.inProject("device-tests/benchmarks/target/systemds/cuda/kernels/SystemDS.ptx"),
        folder.resolve("SystemDS.ptx"),
        StandardCopyOption.REPLACE_EXISTING);
  }

  @Override
  public String run(Path folder) {
    Path plain = folder.resolve("SystemDS.ptx");
    Path rewritten = folder.resolve("rewritten.ptx");
    Command rewrite =
        Command.of(Toolchain.java(), "-cp", System.getProperty("java.class.path"))
            .with(RewriteRow.class.getName(), plain, rewritten);
    CudaToolkit.assemble(plain, GPU).forEach(rewrite::with);

    double[][] seconds = new double[3][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      seconds[0][round] = Double.parseDouble(rewrite.succeed().out());
      seconds[1][round] = secondsToAssemble(plain);
      seconds[2][round] = secondsToAssemble(rewritten);
    }
    double before = Table.median(seconds[1]);
    double after = Table.median(seconds[2]);
    return new Table(
            "Rewriting in a new JVM, s", "ptxas before, s", "ptxas after, s", "After / before")
        .add(
            Table.number(Table.median(seconds[0])),
            Table.number(before),
            Table.number(after),
            Table.number(after / before))
        .toString();
  }

  private static double secondsToAssemble(Path ptx) {
    long start = System.nanoTime();
    CudaToolkit.assemble(ptx, GPU);
    return (System.nanoTime() - start) / 1e9;
  }

  /** Takes the input, the output, and each kernel's name and registers. Prints the seconds. */
  public static void main(String[] arguments) throws IOException {
    Map<String, Integer> registers = new HashMap<>();
    for (int i = 2; i < arguments.length; i += 2) {
      registers.put(arguments[i], Integer.valueOf(arguments[i + 1]));
    }
    byte[] ptx = Files.readAllBytes(Path.of(arguments[0]));
    long start = System.nanoTime();
    PtxRewriter.of(ptx).kernels(); // A load asks for these first.
    byte[] rewritten = PtxRewriter.of(ptx).rewrite(RewriteRequest.PROFILE.withRegisters(registers));
    System.out.print((System.nanoTime() - start) / 1e9);
    Files.write(Path.of(arguments[1]), rewritten);
  }
}
