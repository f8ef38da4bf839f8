package dev.offloadprof.format.merge;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/** What a profile holds beside its functions. Names have one char for each byte. */
final class Symbols {
  final SortedSet<byte[]> binaryIds = new TreeSet<>(Arrays::compareUnsigned);
  final Map<Long, String> vtableNames = new HashMap<>();

  /** The call targets that a text profile names, which need not be among its functions. */
  final Map<Long, String> callTargets = new HashMap<>();

  static List<String> hex(Iterable<byte[]> ids) {
    List<String> texts = new ArrayList<>();
    for (byte[] id : ids) {
      texts.add(HexFormat.of().formatHex(id));
    }
    texts.sort(null);
    return texts;
  }

  void addAll(Symbols other) {
    binaryIds.addAll(other.binaryIds);
    vtableNames.putAll(other.vtableNames);
    callTargets.putAll(other.callTargets);
  }
}
