package dev.offloadprof.report.internal.input;

import dev.offloadprof.format.CodeProfile;
import dev.offloadprof.format.Counts;
import dev.offloadprof.format.RawFunction;
import java.util.Iterator;
import java.util.Map;

/** What a profile knows a function by: the hashes of its name and of its control flow. */
record FunctionKey(long nameRef, long hash) {
  /** Adds the counts of each of a profile's functions to these sums, and returns them. */
  static Map<FunctionKey, Counts> addTo(Map<FunctionKey, Counts> sums, CodeProfile profile) {
    Iterator<Counts> parts = profile.counts().split(profile.profile().functions()).iterator();
    for (RawFunction function : profile.profile().functions()) {
      Counts part = parts.next();
      Counts sum = sums.putIfAbsent(new FunctionKey(function.nameRef(), function.hash()), part);
      if (sum != null && sum.counters().length == part.counters().length) {
        sum.add(part);
      }
    }
    return sums;
  }
}
