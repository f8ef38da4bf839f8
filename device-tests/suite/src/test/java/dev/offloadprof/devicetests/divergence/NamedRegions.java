package dev.offloadprof.devicetests.divergence;

import dev.offloadprof.devicetests.harness.Reports;
import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.format.internal.coverage.Region;
import dev.offloadprof.report.internal.model.FunctionWaves;
import dev.offloadprof.report.internal.model.MappedCounts;
import dev.offloadprof.report.internal.model.Waves;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The regions of a source that comments name. */
final class NamedRegions {
  private static final Pattern NAME = Pattern.compile("/\\*([a-z ]+)\\*/ ");

  private final Map<String, Long> positions = new HashMap<>();

  NamedRegions(Path source) throws IOException {
    List<String> lines = Files.readAllLines(source);
    for (int line = 0; line < lines.size(); line++) {
      for (Matcher name = NAME.matcher(lines.get(line)); name.find(); ) {
        positions.put(name.group(1), Position.of(line + 1, name.end() + 1));
      }
    }
  }

  int line(String name) {
    return Position.line(positions.get(name));
  }

  /** What a report has for each of them that ran; null for one that is not measured. */
  Map<String, Waves> waves(Path profiles) throws IOException {
    Map<String, Waves> found = new TreeMap<>();
    for (MappedCounts function : Reports.inputs(profiles).functions()) {
      FunctionWaves waves = new FunctionWaves(function);
      List<Region> regions = function.mapping().regions();
      for (int i = 0; i < regions.size() && function.counts().hasCounted(); i++) {
        Region region = regions.get(i);
        for (Map.Entry<String, Long> named : positions.entrySet()) {
          // An inner region comes after those around it.
          if (region.kind() == Region.Kind.CODE
              && region.file() == function.mapping().mainFile()
              && region.start() <= named.getValue()
              && named.getValue() < region.end()) {
            found.put(named.getKey(), waves.of(i, 1));
          }
        }
      }
    }
    return found;
  }
}
