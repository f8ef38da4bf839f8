package dev.offloadprof.ptx.count;

import dev.offloadprof.codeobject.internal.nvptx.RewrittenLayout;
import dev.offloadprof.ptx.syntax.Instruction;
import dev.offloadprof.ptx.syntax.PtxModule;
import java.util.List;
import java.util.Map;

/**
 * The PTX that is inserted into one function.
 *
 * <p>A warp adds for all its active lanes at once, through its first one. It adds to a shard: one
 * of up to 256 copies of the counters that the profiler allocates, chosen by the multiprocessor, so
 * that atomics seldom meet. Nothing here waits for a lane that is not already active.
 */
public final class CountingCode {
  /** The first version of PTX with {@code activemask}. Every driver since CUDA 9.2 reads it. */
  private static final int ACTIVE_MASK_VERSION = 62;

  /** The 64 KiB of constant memory, less room for padding between variables. */
  private static final int ROOM_FOR_CONSTANTS = 60 << 10;

  /** One workgroup in this many is in the sample, and so is all of a launch that has no more. */
  private static final int SAMPLE_RATE = 64;

  static final String DECLARATIONS =
      """
      .reg .pred %opf_leader, %opf_p;
      .reg .b32 %opf_mask, %opf_a, %opf_b;
      .reg .b64 %opf_shard, %opf_x, %opf_y;
      """;

  private final PtxModule module;
  private final String counters;
  private final int firstCounter;

  /** {@code firstCounter} is where the function's own start in the array {@code counters}. */
  public CountingCode(PtxModule module, String counters, int firstCounter) {
    this.module = module;
    this.counters = counters;
    this.firstCounter = firstCounter;
  }

  /** The version that the module must declare. Its target stays: libraries such as CUB read it. */
  public static int versionFor(PtxModule module) {
    int version = module.header().version();
    return hasShuffles(module) ? Math.max(version, ACTIVE_MASK_VERSION) : version;
  }

  /** Constant memory is quickest to read, but a module may have filled it. */
  public static String shardControlSpace(PtxModule module) {
    return module.constantBytes() < ROOM_FOR_CONSTANTS ? ".const" : ".global";
  }

  private static boolean hasShuffles(PtxModule module) {
    return module.header().capability() >= 30;
  }

  /**
   * Must come before all other counting code. The control block holds the distance from the
   * counters to the first shard, which is 0 while there are none, a shard's size, and a mask.
   */
  String findShard() {
    // With an address that all lanes share, the assembler would choose a leader a second time.
    return """
        ld%1$s.u64 %%opf_x, [%2$s];
        ld%1$s.u32 %%opf_b, [%2$s+24];
        setp.ne.u64 %%opf_p, %%opf_x, 0;
        selp.b32 %%opf_b, %%opf_b, 0, %%opf_p;
        mov.u32 %%opf_a, %%smid;
        mov.u32 %%opf_mask, %%laneid;
        xor.b32 %%opf_a, %%opf_a, %%opf_mask;
        and.b32 %%opf_a, %%opf_a, %%opf_b;
        ld%1$s.u32 %%opf_b, [%2$s+8];
        mov.u64 %%opf_shard, %3$s;
        add.u64 %%opf_shard, %%opf_shard, %%opf_x;
        mad.wide.u32 %%opf_shard, %%opf_a, %%opf_b, %%opf_shard;
        """
        .formatted(shardControlSpace(module), RewrittenLayout.SHARD_CONTROL, counters);
  }

  String countThreads(int counter) {
    return chooseLeader() + addLanesOf("%opf_mask", counter);
  }

  /** Counts the wave, and in the next counter its active lanes. */
  String countWave(int counter) {
    return chooseLeader()
        + "popc.b32 %opf_a, %opf_mask;\ncvt.u64.u32 %opf_x, %opf_a;\n"
        + onlyIf("%opf_leader", add("", counter, "1") + add("", counter + 1, "%opf_x"));
  }

  /** Counts the threads for which a guard holds, and those for which it does not. */
  String countBothWays(Instruction.Guard condition, int whenTrue, int whenFalse) {
    String predicate = (condition.isNegated() ? "!" : "") + condition.register();
    return chooseLeader()
        + (hasShuffles(module)
            ? "vote.sync.ballot.b32 %opf_b, " + predicate + ", %opf_mask;\n"
            : "vote.ballot.b32 %opf_b, " + predicate + ";\n")
        + addLanesOf("%opf_b", whenTrue)
        + "xor.b32 %opf_b, %opf_b, %opf_mask;\n"
        + addLanesOf("%opf_b", whenFalse);
  }

  /** The first thread of a launch counts it, and all its threads unless that counter is absent. */
  String countLaunch(int launches, int threads) {
    StringBuilder position = new StringBuilder("mov.u32 %opf_a, %tid.x;\n");
    for (String axis : List.of("tid.y", "tid.z", "ctaid.x", "ctaid.y", "ctaid.z")) {
      position
          .append("mov.u32 %opf_b, %")
          .append(axis)
          .append(";\nor.b32 %opf_a, %opf_a, %opf_b;\n");
    }
    String size =
        """
        mov.u32 %opf_a, %ntid.x;
        mov.u32 %opf_b, %ntid.y;
        mul.lo.u32 %opf_a, %opf_a, %opf_b;
        mov.u32 %opf_b, %ntid.z;
        mul.lo.u32 %opf_a, %opf_a, %opf_b;
        mov.u32 %opf_b, %nctaid.x;
        mul.wide.u32 %opf_x, %opf_a, %opf_b;
        mov.u32 %opf_a, %nctaid.y;
        mov.u32 %opf_b, %nctaid.z;
        mul.wide.u32 %opf_y, %opf_a, %opf_b;
        mul.lo.u64 %opf_x, %opf_x, %opf_y;
        """;
    // Unoptimised code may not join a wave again that a branch has split.
    String counting =
        threads < 0
            ? add("@%opf_p", launches, "1")
            : onlyIf("%opf_p", add("", launches, "1") + size + add("", threads, "%opf_x"));
    return position + "setp.eq.u32 %opf_p, %opf_a, 0;\n" + counting;
  }

  /**
   * Jumps if the workgroup is in the sample. Multiplying by the golden ratio spreads the sample
   * evenly over a grid of any shape, and keeps the first workgroup in it.
   */
  static String branchIfSampled(String label) {
    // Reading the grid's size takes time, so only workgroups that a small launch has do it.
    return """
        mov.u32 %%opf_a, %%ctaid.x;
        mov.u32 %%opf_b, %%ctaid.y;
        or.b32 %%opf_mask, %%opf_a, %%opf_b;
        mad.lo.u32 %%opf_a, %%opf_b, 40507, %%opf_a;
        mov.u32 %%opf_b, %%ctaid.z;
        or.b32 %%opf_mask, %%opf_mask, %%opf_b;
        mad.lo.u32 %%opf_a, %%opf_b, 1000003, %%opf_a;
        mul.lo.u32 %%opf_a, %%opf_a, 0x9e3779b1;
        setp.lt.u32 %%opf_leader, %%opf_a, %1$s;
        setp.lt.or.u32 %%opf_p, %%opf_mask, %2$s, %%opf_leader;
        {
        @!%%opf_p bra.uni $opf_plain;
        mov.u32 %%opf_a, %%nctaid.x;
        mov.u32 %%opf_b, %%nctaid.y;
        mul.lo.u32 %%opf_a, %%opf_a, %%opf_b;
        mov.u32 %%opf_b, %%nctaid.z;
        mul.lo.u32 %%opf_a, %%opf_a, %%opf_b;
        setp.le.or.u32 %%opf_p, %%opf_a, %2$s, %%opf_leader;
        @%%opf_p bra.uni %3$s;
        $opf_plain:
        }
        """
        .formatted((1L << Integer.SIZE) / SAMPLE_RATE, SAMPLE_RATE, label);
  }

  /** Moves what the active lanes have in these registers to these counters. */
  @SuppressWarnings("OrphanedFormatString") // In PTX, a register starts with a percent sign.
  String flush(Map<Tally, Integer> counterByTally) {
    StringBuilder largest = new StringBuilder();
    StringBuilder sums = new StringBuilder();
    StringBuilder adds = new StringBuilder();
    StringBuilder zeroing = new StringBuilder();
    counterByTally.forEach(
        (tally, counter) -> {
          if (!tally.isAlwaysSmall()) {
            largest
                .append(tally.copyTo("%opf_y", Long.SIZE))
                .append("or.b64 %opf_x, %opf_x, %opf_y;\n");
          }
          sums.append(sumOverWarp(tally));
          adds.append(tally.copyTo("%opf_y", Long.SIZE)).append(add("", counter, "%opf_y"));
          zeroing.append(tally.zero());
        });
    if (!hasShuffles(module)) {
      return adds.toString() + zeroing;
    } else if (largest.isEmpty() && hasRedux()) {
      return chooseLeader() + sums + onlyIf("%opf_leader", adds.toString()) + zeroing;
    }
    // A warp sums 32 bits at a time, and by shuffles only if it is whole. Where that will not do,
    // each lane adds its own counts. The braces let the labels' names be used again.
    return chooseLeader()
        + """
        mov.u64 %%opf_x, 0;
        %ssetp.lt.u64 %%opf_p, %%opf_x, %s;
        vote.sync.ballot.b32 %%opf_b, %%opf_p, %%opf_mask;
        setp.ne.u32 %%opf_p, %%opf_b, %s;
        {
        @%%opf_p bra $opf_add;
        %s@!%%opf_leader bra $opf_added;
        $opf_add:
        %s$opf_added:
        }
        """
            .formatted(
                largest, Tally.SMALL_COUNT, hasRedux() ? "%opf_mask" : "0xffffffff", sums, adds)
        + zeroing;
  }

  private String sumOverWarp(Tally tally) {
    StringBuilder code = new StringBuilder(tally.copyTo("%opf_a", Integer.SIZE));
    if (hasRedux()) {
      code.append("redux.sync.add.u32 %opf_a, %opf_a, %opf_mask;\n");
    } else {
      for (int distance = 16; distance > 0; distance /= 2) {
        code.append("shfl.sync.bfly.b32 %opf_b, %opf_a, ").append(distance);
        code.append(", 31, 0xffffffff;\nadd.u32 %opf_a, %opf_a, %opf_b;\n");
      }
    }
    return code + tally.copyFrom32Bits("%opf_a");
  }

  private boolean hasRedux() {
    return module.header().capability() >= 80;
  }

  private String chooseLeader() {
    return (hasShuffles(module)
            ? "activemask.b32 %opf_mask;\n"
            : "setp.eq.u32 %opf_p, 0, 0;\nvote.ballot.b32 %opf_mask, %opf_p;\n")
        + """
        mov.u32 %opf_a, %lanemask_lt;
        and.b32 %opf_a, %opf_a, %opf_mask;
        setp.eq.u32 %opf_leader, %opf_a, 0;
        """;
  }

  private String addLanesOf(String mask, int counter) {
    return "popc.b32 %opf_a, "
        + mask
        + ";\ncvt.u64.u32 %opf_x, %opf_a;\n"
        + add("@%opf_leader", counter, "%opf_x");
  }

  /** The assembler makes a branch of each guarded atomic, and is slow with many branches. */
  private static String onlyIf(String predicate, String code) {
    return "{\n@!" + predicate + " bra $opf_skip;\n" + code + "$opf_skip:\n}\n";
  }

  private String add(String guard, int counter, String amount) {
    long offset = ((long) firstCounter + counter) * Long.BYTES;
    return guard + " red.global.add.u64 [%opf_shard+" + offset + "], " + amount + ";\n";
  }
}
