package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.report.Metric;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that a report shows.
 *
 * @param files sorted by path
 * @param profile of optimised PTX, which has no part in the other figures
 * @param waves the sum over all counters; null if some were not measured
 */
public record Coverage(
    List<FileCoverage> files,
    Summary summary,
    @Nullable Waves waves,
    ExecutionProfile profile,
    Run run) {

  /** Says under which path a source file is reported. */
  public interface Paths {
    /** Null leaves the file out. */
    @Nullable String reportedAs(String compiledPath);
  }

  public static Coverage of(
      List<FunctionCoverage> functions, ExecutionProfile profile, Paths paths, Run run)
      throws ProfileFormatException {
    Map<String, FileCoverage> byReportedPath = new TreeMap<>();
    Map<String, @Nullable FileCoverage> byCompiledPath = new HashMap<>();
    for (FunctionCoverage function : functions) {
      for (String compiled : function.files()) {
        if (!byCompiledPath.containsKey(compiled)) {
          String path = paths.reportedAs(compiled);
          if (path != null) {
            byReportedPath.putIfAbsent(path, new FileCoverage(path));
          }
          byCompiledPath.put(compiled, path == null ? null : byReportedPath.get(path));
        }
      }
      distribute(function, byCompiledPath);
    }
    Summary summary = new Summary();
    Waves waves = Waves.NONE;
    for (FileCoverage file : byReportedPath.values()) {
      file.summarize();
      summary.add(file.summary());
      waves = Waves.sum(waves, file.waves());
    }
    for (FunctionCoverage function : functions) {
      distributeByBuild(function, byCompiledPath);
    }
    return new Coverage(List.copyOf(byReportedPath.values()), summary, waves, profile, run);
  }

  private static void distribute(
      FunctionCoverage function, Map<String, @Nullable FileCoverage> files) {
    FileCoverage home = files.get(function.file());
    if (home != null) {
      home.add(function);
    }
    for (CountedRegion region : function.regions()) {
      FileCoverage file = files.get(region.file());
      if (file != null) {
        file.add(region);
      }
    }
  }

  private static void distributeByBuild(
      FunctionCoverage function, Map<String, @Nullable FileCoverage> files)
      throws ProfileFormatException {
    boolean isNeeded = false;
    for (String path : function.files()) {
      FileCoverage file = files.get(path);
      isNeeded |= file != null && file.isVaried();
    }
    if (!isNeeded) {
      return;
    }
    for (Map.Entry<Integer, List<CountedRegion>> build : function.regionsByBuild().entrySet()) {
      for (CountedRegion region : build.getValue()) {
        FileCoverage file = files.get(region.file());
        if (file != null && file.isVaried()) {
          file.addToBuild(build.getKey(), region);
        }
      }
    }
  }

  /** The metrics worth a column: MC/DC only if the code was built for it. */
  public List<Metric> metrics() {
    List<Metric> metrics = new ArrayList<>(List.of(Metric.values()));
    if (summary.of(Metric.MCDC).total() == 0) {
      metrics.remove(Metric.MCDC);
    }
    return metrics;
  }

  /** Where divergence costs most, and what the cost is measured in. */
  public record Ranking(List<Hotspot> hotspots, boolean byIdleLanes) {
    public List<Hotspot> first(int count) {
      return hotspots.subList(0, Math.min(count, hotspots.size()));
    }

    public String costTitle() {
      return byIdleLanes ? "Idle lanes" : "In partial waves";
    }

    public long cost(Hotspot hotspot) {
      return byIdleLanes ? hotspot.waves().idleLanes() : hotspot.waves().inPartialWaves();
    }
  }

  /** Ranks by idle lanes if all waves were counted, and else by executions in partial waves. */
  public Ranking ranking() {
    List<Hotspot> hotspots = new ArrayList<>();
    boolean byIdleLanes = true;
    for (FileCoverage file : files) {
      for (FunctionCoverage function : file.functions()) {
        for (CountedRegion region : function.divergentRegions()) {
          Waves measured = region.waves();
          if (measured != null) {
            hotspots.add(new Hotspot(file, function, region, measured));
            byIdleLanes &= measured.wavesCounted();
          }
        }
      }
    }
    Ranking ranking = new Ranking(hotspots, byIdleLanes);
    if (!hotspots.isEmpty()) {
      hotspots.sort(Comparator.comparingLong(ranking::cost).reversed());
    }
    return ranking;
  }
}
