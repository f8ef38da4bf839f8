package dev.offloadprof.format.merge;

import dev.offloadprof.format.ValueSites;
import dev.offloadprof.format.internal.HeapBudget;
import dev.offloadprof.format.internal.Input;
import dev.offloadprof.format.internal.MalformedException;
import dev.offloadprof.format.internal.Output;
import dev.offloadprof.format.internal.Unsigned;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The values that a function's sites saw: call targets, memory sizes and vtables. */
final class ValueProfile {
  static final int INDIRECT_CALL = 0;
  static final int MEMORY_SIZE = 1;
  static final int VTABLE = 2;

  /** The target of a call into code that is not instrumented. */
  static final long EXTERNAL = 0;

  /** A raw record counts its sites in 16 bits. */
  private static final int MAX_SITES = 0xffff;

  static final int HEAP_PER_VALUE = 96;

  private static final int MAX_VALUES_PER_SITE = 255;
  private static final int HEADER_SIZE = 2 * Integer.BYTES;
  private static final int ENTRY_SIZE = 2 * Long.BYTES;
  private static final int HEAP_PER_SITE = 80;
  private static final String WHAT = "the value data";

  /** Turns the addresses of a raw profile into name refs. */
  interface Resolver {
    Resolver UNCHANGED = (unused, value) -> value;

    long resolve(int kind, long value);
  }

  /** How often each value was seen at one site. */
  static final class Site {
    private final Map<Long, Long> counts = new TreeMap<>(Long::compareUnsigned);

    void add(long value, long count) {
      counts.merge(value, count, Unsigned::add);
    }

    /** The most frequent values first, as many as a file can hold. */
    List<Map.Entry<Long, Long>> ranked() {
      List<Map.Entry<Long, Long>> ranked = new ArrayList<>(counts.entrySet());
      ranked.sort((a, b) -> Long.compareUnsigned(b.getValue(), a.getValue()));
      return ranked.subList(0, size());
    }

    int size() {
      return Math.min(counts.size(), MAX_VALUES_PER_SITE);
    }

    boolean isOverfull() {
      return counts.size() > MAX_VALUES_PER_SITE;
    }
  }

  private final List<List<Site>> kinds = new ArrayList<>(List.of(List.of(), List.of(), List.of()));

  ValueProfile copy() {
    ValueProfile copy = new ValueProfile();
    for (int kind = 0; kind < ValueSites.KINDS; kind++) {
      copy.kinds.set(kind, sites(kind).stream().map(site -> new Site()).toList());
    }
    copy.absorb(this);
    return copy;
  }

  List<Site> sites(int kind) {
    return kinds.get(kind);
  }

  boolean hasVtables() {
    return !sites(VTABLE).isEmpty();
  }

  ValueProfile withoutVtables() {
    ValueProfile rest = copy();
    rest.kinds.set(VTABLE, List.of());
    return rest;
  }

  int kindCount() {
    int count = 0;
    for (List<Site> sites : kinds) {
      count += sites.isEmpty() ? 0 : 1;
    }
    return count;
  }

  /** Gives a kind its empty sites. */
  List<Site> declare(long kind, long siteCount, HeapBudget heap) throws MalformedException {
    if (kind < 0 || kind >= ValueSites.KINDS) {
      throw new MalformedException("value data of the unknown kind " + kind);
    }
    if (siteCount < 0 || siteCount > MAX_SITES || !sites((int) kind).isEmpty()) {
      throw new MalformedException("damaged: bad sites in the value data");
    }
    heap.spend(siteCount + 1, HEAP_PER_SITE, WHAT);
    List<Site> sites = new ArrayList<>();
    for (int i = 0; i < siteCount; i++) {
      sites.add(new Site());
    }
    kinds.set((int) kind, sites);
    return sites;
  }

  /** Steps over the binary form if it is a bare header, as it is for most functions. */
  static boolean skipEmpty(Input file) throws MalformedException {
    int start = file.position();
    if (file.u32(WHAT) == HEADER_SIZE && file.u32(WHAT) == 0) {
      return true;
    }
    file.seek(start, WHAT);
    return false;
  }

  /** Reads the binary form, which raw and indexed profiles share. */
  static ValueProfile read(Input file, Resolver resolver) throws MalformedException {
    Input in = file.over(file.slice(file.u32(WHAT) - Integer.BYTES, 1, WHAT));
    ValueProfile values = new ValueProfile();
    for (long kindsLeft = in.u32(WHAT); kindsLeft > 0; kindsLeft--) {
      long kind = in.u32(WHAT);
      ByteBuffer sizes = in.slice(in.u32(WHAT), 1, WHAT);
      in.skipPadding(sizes.limit(), WHAT);
      for (Site site : values.declare(kind, sizes.limit(), in.heap())) {
        for (int left = Byte.toUnsignedInt(sizes.get()); left > 0; left--) {
          in.heap().spend(1, HEAP_PER_VALUE, WHAT);
          site.add(resolver.resolve((int) kind, in.u64(WHAT)), in.u64(WHAT));
        }
      }
    }
    return values;
  }

  long binarySize() {
    long size = HEADER_SIZE;
    for (List<Site> sites : kinds) {
      size += sites.isEmpty() ? 0 : HEADER_SIZE + Output.padded(sites.size());
      for (Site site : sites) {
        size += (long) site.size() * ENTRY_SIZE;
      }
    }
    return size;
  }

  void write(Output out) throws IOException {
    out.u32((int) binarySize());
    out.u32(kindCount());
    for (int kind = 0; kind < ValueSites.KINDS; kind++) {
      List<Site> sites = sites(kind);
      if (sites.isEmpty()) {
        continue;
      }
      out.u32(kind);
      out.u32(sites.size());
      for (Site site : sites) {
        out.u8(site.size());
      }
      out.pad(sites.size());
      for (Site site : sites) {
        for (Map.Entry<Long, Long> entry : site.ranked()) {
          out.u64(entry.getKey());
          out.u64(entry.getValue());
        }
      }
    }
  }

  void scale(long weight) {
    for (List<Site> sites : kinds) {
      sites.forEach(
          site -> site.counts.replaceAll((unused, count) -> Unsigned.multiply(count, weight)));
    }
  }

  /**
   * Adds the other's values, and says whether all fitted. Where the numbers of sites differ, the
   * side with more stays, whatever the order of the inputs.
   */
  boolean absorb(ValueProfile other) {
    boolean fitted = true;
    for (int kind = 0; kind < ValueSites.KINDS; kind++) {
      List<Site> ours = sites(kind);
      List<Site> theirs = other.sites(kind);
      if (ours.size() == theirs.size()) {
        for (int i = 0; i < ours.size(); i++) {
          theirs.get(i).counts.forEach(ours.get(i)::add);
        }
      } else {
        fitted &= ours.isEmpty() || theirs.isEmpty();
        kinds.set(kind, ours.size() > theirs.size() ? ours : theirs);
      }
    }
    return fitted;
  }
}
