package dev.offloadprof.fuzz;

import static dev.offloadprof.fuzz.HugeInput.HEAP;
import static dev.offloadprof.fuzz.HugeInput.WITHIN_LIMITS;
import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** PTX that is hard on the rewriter. */
final class HugePtx {
  private static final int MANY = 10_000;

  private HugePtx() {}

  static List<HugeInput> all() {
    return List.of(
        kernel("20 MB of instructions", HEAP, () -> "ret;".repeat(5_000_000)),
        kernel("7 MB of tiny instructions", HEAP, () -> "a;".repeat(3_500_000)),
        kernel("700,000 instructions", WITHIN_LIMITS, () -> "a;".repeat(700_000)),
        kernel("150,000 tiny blocks", HEAP, () -> "@p ret;".repeat(150_000)),
        kernel("75,000 tiny blocks", HEAP, () -> "@p ret;".repeat(75_000)),
        kernel("a million open braces", "limit of 64", () -> "{".repeat(1_000_000)),
        kernel(
            "a jump table with 10,000 users",
            "limit of 16",
            () ->
                "T: .branchtargets " + "L,".repeat(MANY) + "L; L:" + "brx.idx i, T;".repeat(MANY)),
        kernel(
            "10,000 nested loops",
            WITHIN_LIMITS,
            () -> many(i -> "L" + i + ": op;") + many(i -> "@p bra L" + (MANY - 1 - i) + ";")),
        kernel(
            "10,000 exits from one loop",
            WITHIN_LIMITS,
            () ->
                "L:" + many(i -> "@p bra E" + i + ";") + "bra L;" + many(i -> "E" + i + ": ret;")),
        module(
            "a chain of 10,000 calls",
            WITHIN_LIMITS,
            () ->
                many(i -> ".func f" + i + "() { .loc 1 1 1\ncall f" + (i + 1) % MANY + "; }")
                    + ".entry k() { call f0; }"));
  }

  private static String many(IntFunction<String> part) {
    return IntStream.range(0, MANY).mapToObj(part).collect(joining("\n"));
  }

  private static HugeInput kernel(String name, String refusal, Supplier<String> body) {
    return module(name, refusal, () -> ".entry k() { .loc 1 1 1\n" + body.get() + "}");
  }

  private static HugeInput module(String name, String refusal, Supplier<String> text) {
    return new HugeInput(
        "Rewriting, " + name,
        refusal,
        file -> Rewriting.rewrite(Files.readAllBytes(file)),
        () -> Binary.of(Rewriting.HEADER + ".file 1 \"k.cu\"\n" + text.get()));
  }
}
