package dev.offloadprof.spark.internal;

import dev.offloadprof.format.CodeProfile;
import dev.offloadprof.format.Counts;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** One code object's counts, summed over all executors. */
final class Total {
  private final CodeProfile code;
  private final Counts sum;
  private final Set<String> devices = new TreeSet<>();
  private final Set<String> executorsInFlight = new HashSet<>();
  private long revision;

  /** The counts that came with the code mean nothing. */
  Total(CodeProfile code) {
    Counts shape = code.counts();
    this.sum =
        new Counts(
            new long[shape.counters().length],
            new byte[shape.bitmap().length],
            shape.countersAreFlags());
    this.code = code.with(sum, List.of(), false);
  }

  String name() {
    return code.name();
  }

  boolean fits(Delta delta) {
    return delta.counts().counters().length == sum.counters().length
        && delta.counts().bitmap().length == sum.bitmap().length;
  }

  synchronized void add(String executor, Delta delta) {
    revision++;
    devices.addAll(delta.devices());
    if (delta.inFlight()) {
      executorsInFlight.add(executor);
    } else {
      executorsInFlight.remove(executor);
    }
    sum.add(delta.counts());
  }

  /** Tells whether the total has changed. */
  synchronized long revision() {
    return revision;
  }

  /** A copy to write. */
  synchronized CodeProfile contents() {
    return code.with(sum.copy(), List.copyOf(devices), !executorsInFlight.isEmpty());
  }
}
