package dev.offloadprof.compiler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.compiler.internal.DecisionPaths;
import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.compiler.internal.waves.WaveProbes;
import dev.offloadprof.format.internal.coverage.WaveMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes a coverage build measure the waves of every region, and leaves in it what a report needs to
 * find them. clang is stopped after its front end for this.
 */
final class WaveRecord {
  private final List<WaveMap> maps = new ArrayList<>();

  /** Changes the IR of one unit, on which no pass has run yet. */
  void addProbes(Path ir) throws IOException {
    IrModule unit = new IrModule(Files.readString(ir, ISO_8859_1));
    maps.add(WaveProbes.addTo(unit));
    DecisionPaths.apply(unit);
    Files.writeString(ir, unit.text(), ISO_8859_1);
  }

  /** For a clang that compiles the source, but refuses its own IR. The build has no probes then. */
  static String notResumed(Path source, String clangsOutput) {
    return "in %s, regions such as an else get no divergence figures, since this clang cannot read back its own IR (%s)"
        .formatted(
            source,
            clangsOutput.lines().filter(line -> line.contains("error")).findFirst().orElse(""));
  }

  /** Returns the optimised IR with the maps. Before, the optimiser would drop them as unused. */
  String addTo(String ir) {
    StringBuilder all = new StringBuilder(ir);
    for (WaveMap map : maps) {
      String text = map.text();
      all.append(
          "\n@%s = protected addrspace(1) constant [%d x i8] c\"%s\"\n"
              .formatted(map.name(), text.length(), text.replace("\n", "\\0A")));
    }
    return all.toString();
  }
}
