package dev.offloadprof.report.internal.input;

import dev.offloadprof.format.CodeProfile;
import dev.offloadprof.format.Counts;
import dev.offloadprof.format.RawFunction;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;

/** What a profile knows a function by: the hashes of its name and of its control flow. */
record FunctionKey(long nameRef, long hash) {
  /** The counts of each of a profile's functions. */
  static Map<FunctionKey, Counts> recordsOf(CodeProfile profile) {
    Map<FunctionKey, Counts> records = new HashMap<>();
    Iterator<Counts> parts = profile.counts().split(profile.profile().functions()).iterator();
    for (RawFunction function : profile.profile().functions()) {
      add(records, new FunctionKey(function.nameRef(), function.hash()), parts.next());
    }
    return records;
  }

  /** Changes no counts that it is given, so that several maps can share them. */
  static void add(Map<FunctionKey, Counts> sums, FunctionKey key, Counts more) {
    sums.merge(
        key,
        more,
        (sum, same) -> {
          if (sum.counters().length != more.counters().length) {
            return sum;
          }
          Counts both = sum.copy();
          both.add(more);
          return both;
        });
  }
}
