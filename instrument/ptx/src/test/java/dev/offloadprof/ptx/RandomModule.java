package dev.offloadprof.ptx;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes a kernel and its functions with any control flow: loops with several entries, jump tables,
 * dead code, recursion, pointers, and threads that end anywhere. Each thread's way follows from its
 * number, and is stored at {@code out}, so a wrong jump changes the result.
 */
final class RandomModule {
  static final String KERNEL = "kernel";

  private static final int FUNCTIONS = 3;
  private static final List<String> HEADERS =
      List.of(
          "5.0\n.target sm_20",
          "6.0\n.target sm_52",
          "7.0\n.target sm_80",
          "7.0\n.target sm_80, debug");

  private final Random random;
  private final StringBuilder text = new StringBuilder();
  private final boolean hasJumpTables;
  private int blocks;

  private RandomModule(long seed) {
    this.random = new Random(seed * 7919);
    int header = (int) (seed % HEADERS.size());
    this.hasJumpTables = header > 0;
    text.append(".version ").append(HEADERS.get(header)).append("\n.address_size 64\n");
  }

  static String of(long seed) {
    RandomModule module = new RandomModule(seed);
    IntStream.range(0, FUNCTIONS).forEach(f -> module.line(signature(f) + ";"));
    IntStream.range(0, FUNCTIONS).forEach(module::function);
    module.kernel();
    return module.text.toString();
  }

  private static String signature(int function) {
    return ".func f" + function + "(.param .b64 where, .param .b32 state, .param .b32 budget)";
  }

  private void function(int number) {
    begin(signature(number));
    line("ld.param.u64 %out, [where];\nld.param.u32 %x, [state];\nld.param.u32 %fuel, [budget];");
    body();
  }

  private void kernel() {
    begin(".visible .entry " + KERNEL + "(.param .u64 out)");
    line("mov.u32 %x, %ctaid.x;\nmov.u32 %t, %tid.x;\nmad.lo.u32 %x, %x, 4, %t;");
    line("ld.param.u64 %out, [out];\nmad.wide.u32 %out, %x, 4, %out;\nmov.u32 %fuel, 24;");
    body();
  }

  private void begin(String signature) {
    line(signature + "\n{\n.reg .pred %p;\n.reg .b32 %x, %t, %fuel;\n.reg .b64 %out, %f;");
  }

  private void body() {
    blocks = 1 + random.nextInt(random.nextInt(4) == 0 ? 40 : 8);
    for (int block = 0; block < blocks; block++) {
      line("B" + block + ":");
      if (random.nextInt(8) > 0) {
        line("mad.lo.u32 %x, %x, 1664525, " + (2 * random.nextInt(1000) + 1) + ";");
        line("ld.global.u32 %t, [%out];\nmad.lo.u32 %t, %t, 31, %x;\nst.global.u32 [%out], %t;");
        middle();
        end(block);
      }
    }
    line(random.nextBoolean() ? "done:\nret;\n}" : "done:\n}");
  }

  private void middle() {
    switch (random.nextInt(12)) {
      case 0 -> call("f" + random.nextInt(FUNCTIONS), "");
      case 1 -> {
        line("mov.u64 %f, f" + random.nextInt(FUNCTIONS) + ";");
        call("%f", ", proto");
      }
      case 2 ->
          line(
              "{\nshr.u32 %t, %x, 29;\nB0:\nsub.s32 %t, %t, 1;\nsetp.gt.s32 %p, %t, 0;\n@%p bra B0;\n}");
      case 3 -> line("ld.volatile.global.u32 %t, [%out];");
      default -> {}
    }
  }

  private void call(String callee, String prototype) {
    line(
        "shr.s32 %t, %fuel, 3;\nsetp.gt.s32 %p, %t, 0;\n{\n.param .b64 a;\n.param .b32 b;\n.param .b32 c;");
    line("proto: .callprototype _ (.param .b64 _, .param .b32 _, .param .b32 _);");
    line("@!%p bra skip;\nst.param.b64 [a], %out;\nst.param.b32 [b], %x;\nst.param.b32 [c], %t;");
    line("call " + callee + ", (a, b, c)" + prototype + ";\nskip:\n}");
  }

  /** Every jump but a forward one needs fuel, so that each thread ends. */
  private void end(int block) {
    String guard = random.nextBoolean() ? "@%p " : "@!%p ";
    line(
        "shr.u32 %t, %x, 29;\nsetp."
            + (random.nextBoolean() ? "eq" : "lt")
            + ".u32 %p, %t, "
            + random.nextInt(8)
            + ";");
    switch (random.nextInt(12)) {
      case 0, 1, 2 -> line(guard + "bra " + target(block + 1) + ";");
      case 3 -> line("bra.uni " + target(block + 1) + ";");
      case 4 -> line(guard + (random.nextInt(3) == 0 ? "exit;" : "ret;"));
      case 5, 6, 7 -> {
        line(
            guard
                + "bra "
                + target(block + 1)
                + ";\nsub.s32 %fuel, %fuel, 1;\nsetp.gt.s32 %p, %fuel, 0;");
        line("@%p bra " + target(0) + ";");
      }
      case 8 -> {
        if (hasJumpTables) {
          String targets =
              IntStream.range(0, 8).mapToObj(i -> target(0)).collect(Collectors.joining(", "));
          line("sub.s32 %fuel, %fuel, 1;\nsetp.gt.s32 %p, %fuel, 0;");
          line("T" + block + ": .branchtargets " + targets + ";\n@%p brx.idx %t, T" + block + ";");
        }
      }
      default -> {}
    }
  }

  private String target(int first) {
    int block = first + random.nextInt(blocks + 1 - first);
    return block == blocks ? "done" : "B" + block;
  }

  private void line(String code) {
    text.append(code).append('\n');
  }
}
