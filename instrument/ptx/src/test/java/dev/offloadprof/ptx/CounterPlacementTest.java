package dev.offloadprof.ptx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.codeobject.internal.nvptx.RewrittenLayout;
import dev.offloadprof.codeobject.rewritten.CountedFunction;
import dev.offloadprof.codeobject.rewritten.CounterMap;
import dev.offloadprof.codeobject.rewritten.ProfiledFunction;
import dev.offloadprof.testing.CudaToolkit;
import dev.offloadprof.testing.ptx.PtxMachine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** On random flow graphs, the rewritten code does the same, and its counters give every count. */
class CounterPlacementTest {
  /** More than are all in the sample, so that both copies of each body run. */
  private static final int WORKGROUPS = 70;

  private static final int THREADS = 2;

  static LongStream seeds() {
    return LongStream.range(0, 200);
  }

  /** Every fourth module only poses as a debug build, and ptxas would miss its debug sections. */
  static LongStream someSeeds() {
    return LongStream.range(0, 32).filter(seed -> seed % 4 != 3);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyLineHasTheCountOfTheOriginalsRun(long seed) throws IOException {
    String ptx = RandomModule.of(seed);
    byte[] rewritten = PtxRewriter.of(ptx.getBytes(UTF_8)).rewrite(RewriteRequest.PROFILE);
    PtxMachine original = new PtxMachine(ptx);
    PtxMachine counting = new PtxMachine(new String(rewritten, UTF_8));

    assertThat(resultsOf(counting)).isEqualTo(resultsOf(original));
    assertThat(
            countsOf(Images.parse(rewritten).codeObjects().get(0).counterMaps().get(0), counting))
        .isEqualTo(original.executed());
  }

  @ParameterizedTest
  @MethodSource("someSeeds")
  void ptxasTakesTheResult(long seed, @TempDir Path folder) throws IOException {
    byte[] rewritten =
        PtxRewriter.of(RandomModule.of(seed).getBytes(UTF_8)).rewrite(RewriteRequest.PROFILE);

    assertThat(CudaToolkit.assemble(Files.write(folder.resolve("random.ptx"), rewritten), "sm_90"))
        .containsKey(RandomModule.KERNEL);
  }

  private static long[] resultsOf(PtxMachine machine) {
    long out = machine.addressOf("results");
    machine.launch(RandomModule.KERNEL, WORKGROUPS, THREADS, out);
    machine.launch(RandomModule.KERNEL, 3, THREADS, out);
    return machine.read(out, 4 * WORKGROUPS, Integer.BYTES);
  }

  private static Map<String, Long> countsOf(CounterMap map, PtxMachine machine) {
    Map<String, Long> counts = new TreeMap<>();
    long address = machine.addressOf(RewrittenLayout.counters(map.id()));
    for (CountedFunction counted : map.functions()) {
      ProfiledFunction function = (ProfiledFunction) counted;
      long[] counters = machine.read(address, function.counterCount(), Long.BYTES);
      address += (long) counters.length * Long.BYTES;
      long[] threads = function.threads(counters);
      for (int block = 0; block < function.blocks().size(); block++) {
        for (ProfiledFunction.Span span : function.blocks().get(block).spans()) {
          counts.merge(
              function.name() + ":" + span.line(), threads[block] * span.instructions(), Long::sum);
        }
      }
      if (function.isKernel()) {
        assertThat(counters[function.launchCounter()]).isEqualTo(2);
        assertThat(threads[threads.length - 1]).isEqualTo((WORKGROUPS + 3) * THREADS);
      }
    }
    counts.values().removeIf(count -> count == 0);
    return counts;
  }
}
