package dev.offloadprof.ptx.count;

import static dev.offloadprof.codeobject.rewritten.CountedFunction.NO_COUNTER;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.rewritten.ProfiledFunction;
import dev.offloadprof.ptx.flow.Block;
import dev.offloadprof.ptx.flow.Edge;
import dev.offloadprof.ptx.flow.FlowGraph;
import dev.offloadprof.ptx.flow.Reconvergence;
import dev.offloadprof.ptx.syntax.PtxFunction;
import dev.offloadprof.ptx.syntax.PtxModule;
import dev.offloadprof.ptx.syntax.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts in optimised code, as cheaply as it can.
 *
 * <p>The body is written twice. Most workgroups run the plain copy, which counts only on the edges
 * of a {@link CounterPlan}. A sample of them runs the other, which counts the waves and active
 * lanes of every block.
 */
public final class ProfileCounter implements FunctionCounter {
  private static final String SAMPLE_SUFFIX = "$opf";
  private static final String SAMPLE_LABEL = "$opf_sample";

  /**
   * With fewer counters in memory, a thread finds its shard only when it gets to one, which leaves
   * two registers to the function's own code. With more, that would slow the assembler down.
   */
  private static final int MANY_COUNTERS = 4;

  private final PtxModule module;
  private final FlowGraph graph;
  private final CountingCode code;

  /** Null if there is no plain copy, and all workgroups are in the sample. */
  private final @Nullable CounterPlan plan;

  private final Map<Edge, Integer> edgeCounters = new LinkedHashMap<>();
  private final Map<Block, Integer> waveCounters = new LinkedHashMap<>();
  private final List<Block> countingBlocks = new ArrayList<>();
  private final int gridCounter;
  private final int launchCounter;
  private final int sampleEntryCounter;
  private final ProfiledFunction description;
  private int counterCount;

  public ProfileCounter(PtxModule module, FlowGraph graph, CountingCode code, SourceTable sources) {
    this.module = module;
    this.graph = graph;
    this.code = code;
    PtxFunction function = graph.function();
    this.plan =
        !module.isUnoptimised() && canBeCopied(function) ? new CounterPlan(module, graph) : null;

    // A kernel that takes over other workgroups' work keeps those from starting.
    boolean runsWholeGrid = function.isKernel() && !module.cancelsWorkgroups();
    this.gridCounter = runsWholeGrid && plan != null ? counterCount++ : NO_COUNTER;
    this.launchCounter = function.isKernel() ? counterCount++ : NO_COUNTER;
    for (Edge edge : plan == null ? List.<Edge>of() : plan.countedEdges()) {
      if (gridCounter == NO_COUNTER || !edge.equals(graph.entry())) {
        edgeCounters.put(edge, counterCount++);
      }
    }
    this.sampleEntryCounter = addWaveCounter();
    Reconvergence reconvergence = new Reconvergence(graph);
    waveCounters.put(graph.entry().from(), sampleEntryCounter);
    for (Block block : graph.forwardOrder()) {
      Integer shared = waveCounters.get(reconvergence.firstWithSameWaves(block));
      waveCounters.put(block, shared != null ? shared : addWaveCounter());
      if (shared == null) {
        countingBlocks.add(block);
      }
    }
    this.description = describe(new BlockLines(graph, sources));
  }

  private int addWaveCounter() {
    counterCount += 2;
    return counterCount - 2;
  }

  /** A second copy of a variable in braces would take more shared memory. */
  private static boolean canBeCopied(PtxFunction function) {
    return function.statements().stream()
        .noneMatch(
            statement ->
                statement instanceof Statement.Declaration declaration
                    && declaration.isNested()
                    && !declaration.isPerThread());
  }

  @Override
  public ProfiledFunction description() {
    return description;
  }

  private ProfiledFunction describe(BlockLines lines) {
    return new ProfiledFunction(
        graph.function().name(),
        counterCount,
        launchCounter,
        gridCounter,
        sampleEntryCounter,
        graph.blocks().stream()
            .map(
                block ->
                    new ProfiledFunction.Block(
                        waveCounters.getOrDefault(block, NO_COUNTER), lines.of(block)))
            .toList(),
        (plan == null ? List.<Edge>of() : graph.edges())
            .stream()
                .map(
                    edge ->
                        new ProfiledFunction.Edge(
                            edge.fromNode(),
                            edge.toNode(),
                            edgeCounters.getOrDefault(edge, NO_COUNTER)))
                .toList());
  }

  @Override
  public void writeBody(Output out) throws CodeObjectException {
    out.add(CountingCode.DECLARATIONS);
    if (plan != null) {
      writePlainCopy(plan, out);
    } else {
      out.add(code.findShard());
    }
    out.add(code.countWave(sampleEntryCounter));
    if (launchCounter != NO_COUNTER) {
      out.add(code.countLaunch(launchCounter, gridCounter));
    }
    Insertions insertions = new Insertions();
    for (Block block : countingBlocks) {
      String counting = code.countWave(waveCounters.getOrDefault(block, NO_COUNTER));
      if (block.onlyLeaves() || block.instructions().isEmpty()) {
        // Threads that return early must not wait there for those that are at a barrier.
        block.incoming().forEach(edge -> insertions.onEdge.put(edge, counting));
      } else {
        insertions.addTo(block, counting);
      }
    }
    new BodyWriter(module, graph, insertions, plan == null ? "" : SAMPLE_SUFFIX, out).write();
  }

  private void writePlainCopy(CounterPlan counted, Output out) throws CodeObjectException {
    Insertions insertions = new Insertions();
    Map<Edge, Tally> registers = new LinkedHashMap<>();
    List<CounterPlan.RegisterLoop> loops = counted.registerLoops();
    int inMemory = edgeCounters.size() - loops.stream().mapToInt(loop -> loop.edges().size()).sum();
    boolean keepsShard = inMemory >= MANY_COUNTERS;
    String findShard = keepsShard ? "" : code.findShard();
    for (CounterPlan.RegisterLoop loop : loops) {
      Map<Tally, Integer> flushed = new LinkedHashMap<>();
      for (Edge edge : loop.edges()) {
        Tally register = new Tally(registers.size(), counted.mostCountOf(edge));
        registers.put(edge, register);
        flushed.put(register, edgeCounters.get(edge));
      }
      String flush = findShard + code.flush(flushed);
      loop.exits().forEach(exit -> insertions.sharedOnEdge.put(exit, flush));
    }
    edgeCounters.forEach(
        (edge, counter) -> {
          Tally register = registers.get(edge);
          String counting =
              register == null ? findShard + code.countThreads(counter) : register.increment();
          if (edge.kind() == Edge.Kind.THROUGH) {
            insertions.addTo(edge.from(), counting);
          } else {
            (register == null ? insertions.onEdge : insertions.guardedOnEdge).put(edge, counting);
          }
        });

    for (Tally register : registers.values()) {
      out.add(register.declare());
    }
    out.add(keepsShard ? code.findShard() : "").add(CountingCode.branchIfSampled(SAMPLE_LABEL));
    new BodyWriter(module, graph, insertions, "", out).write();
    out.line(SAMPLE_LABEL + ":").add(findShard);
  }
}
