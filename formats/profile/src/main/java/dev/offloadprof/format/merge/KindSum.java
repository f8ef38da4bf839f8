package dev.offloadprof.format.merge;

import dev.offloadprof.format.ProfileFlags;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * The sum of all inputs of one kind. A name and a hash do not say which lines a counter stands for,
 * so counts for coverage are also summed for each code object by itself.
 */
final class KindSum {
  private final Map<String, ProfileSum> byCode = new ConcurrentHashMap<>();
  private final long flags;

  KindSum(long flags) {
    this.flags = flags;
  }

  /** Profiles can be merged if this is the same. A context-sensitive one adds to an IR one. */
  static long kind(long flags) {
    return flags & ~ProfileFlags.CONTEXT_SENSITIVE;
  }

  /** Equal for the profiles that go into one part. */
  static String partKey(long flags, Iterable<byte[]> binaryIds) {
    return ProfileFlags.has(flags, ProfileFlags.IR) ? "" : String.join(" ", Symbols.hex(binaryIds));
  }

  ProfileSum partFor(Iterable<byte[]> binaryIds) {
    return byCode.computeIfAbsent(partKey(flags, binaryIds), key -> new ProfileSum());
  }

  int firstInput() {
    int first = Integer.MAX_VALUE;
    for (ProfileSum part : byCode.values()) {
      first = Math.min(first, part.firstInput());
    }
    return first;
  }

  MergedProfile finish(IntFunction<Path> inputs, Consumer<String> warnings) {
    if (byCode.size() == 1) {
      return byCode.values().iterator().next().finish(inputs, warnings);
    }

    ProfileSum total = new ProfileSum();
    List<MergedProfile> parts = new ArrayList<>();
    for (ProfileSum part : new TreeMap<>(byCode).values()) {
      total.addCopyOf(part);
      parts.add(part.finish(inputs, warning -> {}));
    }
    return total.finish(inputs, warnings).withParts(parts);
  }
}
