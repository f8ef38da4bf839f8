package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.internal.shared.UncountedNote;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** How the counts came about, gathered from the profiles and their side files. */
public final class Run {
  public final SortedSet<String> devices = new TreeSet<>();
  public final SortedSet<String> architectures = new TreeSet<>();
  public final SortedSet<Integer> waveSizes = new TreeSet<>();

  /** 1 workgroup in 2^n counted; holds no 0. */
  public final SortedSet<Integer> samplingBits = new TreeSet<>();

  /** The profiles, side files and code objects that were read. */
  public final List<Path> inputs = new ArrayList<>();

  /** The sources that came within the code objects, by their reported paths. */
  public final Map<String, byte[]> texts = new HashMap<>();

  /** The files of this machine whose text a report may show. */
  public final Set<String> shown = new HashSet<>();

  /** The other files that exist here, each with the reason. */
  public final Map<String, String> withheld = new HashMap<>();

  /** The files that have changed since they were compiled. */
  public final SortedSet<String> edited = new TreeSet<>();

  /** A sentence for each part of the inputs that is not in the report. */
  public final List<String> leftOut = new ArrayList<>();

  /** Code that ran without counters. */
  public final Set<UncountedNote> uncounted = new LinkedHashSet<>();

  public int profiles;
  public boolean samplingUnknown;
  public boolean inFlight;
  public boolean wavesEstimated;
  public boolean byteCoverage;

  /** For at least one function that ran. */
  public boolean uniformityMeasured;

  public void note(Counts counts) {
    if (counts.uniform() != null && counts.hasCounted()) {
      uniformityMeasured = true;
      if (counts.waveSize() > 0) {
        waveSizes.add(counts.waveSize());
      }
    }
  }

  public void note(ProfileInfo info) {
    devices.addAll(info.devices());
    if (!info.architecture().isEmpty()) {
      architectures.add(info.architecture());
    }
    inFlight |= info.inFlight();
    wavesEstimated |= info.wavesEstimated();
    if (info.samplingBits().isPresent()) {
      noteSampling(info.samplingBits());
    }
  }

  public void noteSampling(OptionalInt bits) {
    samplingUnknown |= bits.isEmpty();
    if (bits.orElse(0) > 0) {
      samplingBits.add(bits.getAsInt());
    }
  }

  /** What a reader must know before trusting the numbers. */
  public List<String> caveats() {
    List<String> caveats = new ArrayList<>(leftOut);
    if (!samplingBits.isEmpty()) {
      List<String> rates = samplingBits.stream().map(bits -> Long.toString(1L << bits)).toList();
      caveats.add(
          "Counts are sampled: only 1 workgroup in "
              + String.join(" or ", rates)
              + " counted, and nothing is scaled up. Code shown as not run may have run.");
    }
    if (samplingUnknown) {
      caveats.add(
          "Counts may be sampled: the code object does not say, and by default clang 23 counts"
              + " only 1 workgroup in 8.");
    }
    if (inFlight) {
      caveats.add(
          "Counts were read in flight, while kernels may have been running. They may not add up;"
              + " computed counts stop at zero.");
    }
    if (byteCoverage) {
      caveats.add("Counts come from byte coverage: they say whether code ran, not how often.");
    }
    return caveats;
  }
}
