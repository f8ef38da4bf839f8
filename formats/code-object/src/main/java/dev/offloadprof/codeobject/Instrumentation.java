package dev.offloadprof.codeobject;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * All that a code object says about its profile before it runs.
 *
 * @param layoutName how the data is laid out, for people to read
 * @param rawVersion the raw profile version that the code object's compiler reads
 * @param flags the variant bits of the version word
 * @param functions each counter array once, however many tables cover it
 * @param names the bytes of the names section
 * @param counterBytes 8, or 1 for byte coverage, whose counters start at 0xFF and fall to 0
 * @param slots cells per counter: 1 unless the layout is slotted
 * @param waveSize the lanes in a wave that the kernels were compiled for
 * @param waveSizeOffset where in a record a running kernel stores its wave size, as a u16
 * @param compiledFileName the profile's file name pattern, if one was compiled in
 * @param samplingBits n, if the code object says that 1 workgroup in 2^n counts
 * @param nonAtomic whether lanes are known to race on the counters; false if it cannot be told
 * @param shardControl the control block of our device runtime, if that is linked in
 * @param shardsCountWaves whether a shard also has planes for full and for partial waves
 * @param anchors the symbols that give the load bias; empty on nvptx, and if clang 17 or 18
 *     exported no variable
 */
@SuppressWarnings("ArrayRecordComponent")
public record Instrumentation(
    String layoutName,
    int rawVersion,
    long flags,
    List<InstrumentedFunction> functions,
    byte[] names,
    int counterBytes,
    int slots,
    int waveSize,
    OptionalInt waveSizeOffset,
    Optional<String> compiledFileName,
    OptionalInt samplingBits,
    boolean nonAtomic,
    Optional<Location> shardControl,
    boolean shardsCountWaves,
    List<Anchor> anchors) {
  public Instrumentation {
    functions = List.copyOf(functions);
    anchors = List.copyOf(anchors);
  }
}
