package dev.offloadprof.spark.internal;

import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.RawProfile;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** One code object's counts, summed over all executors. */
final class Total {
  /** A copy to write. {@code revision} tells whether the total has changed since. */
  record Contents(RawProfile profile, ProfileInfo info, long revision) {}

  private final CodeFiles code;
  private final boolean countersAreFlags;
  private final long[] counters;
  private final byte[] bitmap;
  private final Set<String> devices = new TreeSet<>();
  private final Set<String> executorsInFlight = new HashSet<>();

  // As in a delta, these are empty if not measured.
  private long[] uniform = {};
  private long[] waves = {};

  private boolean hasCounts;
  private long revision;

  Total(CodeFiles code) {
    this.code = code;
    this.countersAreFlags = ProfileFlags.has(code.shape().flags(), ProfileFlags.BYTE_COVERAGE);
    this.counters = new long[code.shape().counters().length];
    this.bitmap = new byte[code.shape().bitmap().length];
  }

  CodeFiles code() {
    return code;
  }

  boolean fits(Delta delta) {
    return delta.counters().length == counters.length
        && delta.bitmap().length == bitmap.length
        && (delta.uniform().length == 0 || delta.uniform().length == counters.length)
        && (delta.waves().length == 0 || delta.waves().length == counters.length);
  }

  synchronized void add(String executor, Delta delta) {
    revision++;
    devices.addAll(delta.devices());
    if (delta.inFlight()) {
      executorsInFlight.add(executor);
    } else {
      executorsInFlight.remove(executor);
    }
    for (int i = 0; i < bitmap.length; i++) {
      bitmap[i] |= delta.bitmap()[i];
    }
    if (!delta.hasCounts()) {
      return;
    }
    uniform = hasCounts ? addMeasured(uniform, delta.uniform()) : delta.uniform().clone();
    waves = hasCounts ? addMeasured(waves, delta.waves()) : delta.waves().clone();
    hasCounts = true;
    long[] more = delta.counters();
    for (int i = 0; i < counters.length; i++) {
      counters[i] = countersAreFlags ? counters[i] | more[i] : counters[i] + more[i];
    }
  }

  /** What was not measured for some executions is not known for the sum. */
  private static long[] addMeasured(long[] sum, long[] more) {
    if (sum.length != more.length) {
      return new long[0];
    }
    for (int i = 0; i < sum.length; i++) {
      sum[i] += more[i];
    }
    return sum;
  }

  synchronized long revision() {
    return revision;
  }

  @SuppressWarnings("NullAway") // It misses @Nullable on the arrays of another module's records.
  synchronized Contents contents() {
    RawProfile shape = code.shape();
    ProfileInfo info = code.info();
    boolean measured = uniform.length > 0;
    return new Contents(
        new RawProfile(
            shape.version(),
            shape.flags(),
            shape.functions(),
            shape.names(),
            shape.binaryId(),
            measured ? info.waveSize() : 0,
            shape.slots(),
            counters.clone(),
            measured ? uniform.clone() : null,
            bitmap.clone()),
        new ProfileInfo(
            List.copyOf(devices),
            info.architecture(),
            info.compilerMajor(),
            info.codeObject(),
            info.samplingBits(),
            !executorsInFlight.isEmpty(),
            measured,
            info.waveSize(),
            waves.length > 0 ? waves.clone() : null,
            ProfileInfo.checksum(counters),
            info.sources()),
        revision);
  }
}
