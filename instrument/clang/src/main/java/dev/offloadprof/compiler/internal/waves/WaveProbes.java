package dev.offloadprof.compiler.internal.waves;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.offloadprof.compiler.internal.UnitSymbols;
import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Entity;
import dev.offloadprof.compiler.internal.ir.Entity.Kind;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.internal.coverage.FunctionMapping;
import dev.offloadprof.format.internal.coverage.WaveMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Adds the probes to a unit, and tells where they are. */
public final class WaveProbes {
  private WaveProbes() {}

  /** Takes IR on which no pass has run, and leaves it fit for clang to go on with. */
  public static WaveMap addTo(IrModule unit) {
    AddressSpaces.correct(unit);
    Map<String, FunctionMapping> mappings = mappingsOf(unit);
    Map<IrFunction, Increment> mapped = new LinkedHashMap<>();
    for (IrFunction function : unit.functions()) {
      function.blocks().get(0).instructions().stream()
          .flatMap(each -> Increment.parse(each).stream())
          .findFirst()
          .filter(first -> mappings.containsKey(first.name()))
          .ifPresent(first -> mapped.put(function, first));
    }
    WorkEstimate estimate = new WorkEstimate(unit.functions(), mapped.keySet());
    Set<String> ending =
        unit.all(Kind.FUNCTION)
            .filter(function -> unit.attributes(function).has("noreturn"))
            .map(Entity::name)
            .collect(toSet());
    List<WaveMap.Entry> entries = new ArrayList<>();
    // The probes of the kernels' launches come first.
    List<IrFunction> kernels = mapped.keySet().stream().filter(LaunchProbe::isKernel).toList();
    List<Block> probes = new ArrayList<>();
    mapped.forEach(
        (function, first) -> {
          FunctionMapping mapping = requireNonNull(mappings.get(first.name()));
          Planner planner = new Planner(function, first, mapping, estimate, ending);
          String plan = planner.plan().text();
          entries.add(
              new WaveMap.Entry(
                  mapping.nameRef(),
                  mapping.hash(),
                  kernels.size() + probes.size(),
                  kernels.indexOf(function),
                  plan));
          probes.addAll(planner.probes());
        });
    // No other unit has this id, and no other build whose probes mean something else.
    String marks = UnitSymbols.id(unit) + new WaveMap(0, entries).text();
    WaveMap map = new WaveMap(ProfileNames.nameRef(marks.getBytes(ISO_8859_1)), entries);
    insert(unit, map, kernels, probes);
    return map;
  }

  /** A mapping that cannot be read is for the report to refuse. Other tools may still want it. */
  private static Map<String, FunctionMapping> mappingsOf(IrModule unit) {
    try {
      return UnitMapping.read(unit);
    } catch (ProfileFormatException e) {
      return Map.of();
    }
  }

  private static void insert(
      IrModule unit, WaveMap map, List<IrFunction> kernels, List<Block> probes) {
    if (kernels.isEmpty() && probes.isEmpty()) {
      return;
    }
    String global = "@__profn_" + map.name();
    unit.addMissing(
        "%s = private addrspace(1) constant [%d x i8] c\"%s\"\n"
            .formatted(global, map.name().length(), map.name()));
    String record =
        "%s, i64 %d, i32 %d, i32 "
            .formatted(
                AddressSpaces.generic("ptr addrspace(1) " + global),
                map.id(),
                kernels.size() + probes.size());
    LaunchProbe.declare(unit);
    for (int probe = 0; probe < kernels.size(); probe++) {
      LaunchProbe.addTo(kernels.get(probe), record + probe);
    }
    String call = "call void @" + Increment.INTRINSIC + "(" + record;
    for (int probe = 0; probe < probes.size(); probe++) {
      Block block = probes.get(probe);
      String location = AddressSpaces.locationOf(block.terminator());
      block.prepend(List.of(new Instruction(call + (kernels.size() + probe) + ")" + location)));
    }
  }
}
