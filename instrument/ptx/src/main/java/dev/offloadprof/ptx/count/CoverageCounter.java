package dev.offloadprof.ptx.count;

import static dev.offloadprof.codeobject.rewritten.CountedFunction.NO_COUNTER;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.rewritten.CoveredFunction;
import dev.offloadprof.codeobject.rewritten.CoveredFunction.Body;
import dev.offloadprof.codeobject.rewritten.CoveredFunction.Condition;
import dev.offloadprof.codeobject.rewritten.CoveredFunction.Position;
import dev.offloadprof.ptx.flow.Block;
import dev.offloadprof.ptx.flow.Edge;
import dev.offloadprof.ptx.flow.FlowGraph;
import dev.offloadprof.ptx.syntax.InlinedCall;
import dev.offloadprof.ptx.syntax.Instruction;
import dev.offloadprof.ptx.syntax.PtxModule;
import dev.offloadprof.ptx.syntax.SourceLocation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts each statement and each condition of unoptimised code, directly in memory. No count is
 * derived from another, so whenever the counters are read, all that shows as run has run.
 */
public final class CoverageCounter implements FunctionCounter {
  private final PtxModule module;
  private final FlowGraph graph;
  private final CountingCode code;
  private final SourceTable sources;
  private final Conditions conditions;
  private final SourceFunctions owners;
  private final Insertions insertions = new Insertions();
  private final List<Body> bodies = new ArrayList<>();
  private final Map<SourceFunctions.Owner, Body> bodyOf = new HashMap<>();
  private final int launchCounter;
  private int counterCount;

  /** Counts the threads that are at the current instruction, unless it is absent. */
  private int current;

  /** {@code inlined} has the module's inlined calls by their first labels. */
  public CoverageCounter(
      PtxModule module,
      FlowGraph graph,
      CountingCode code,
      SourceTable sources,
      Map<String, List<InlinedCall>> inlined) {
    this.module = module;
    this.graph = graph;
    this.code = code;
    this.sources = sources;
    this.conditions = new Conditions(graph, module.isFromNvidiasCompiler());
    this.owners = new SourceFunctions(graph.function(), inlined);

    current = counterCount++;
    insertions.onEdge.put(graph.entry(), code.countThreads(current));
    bodyFor(owners.itself(), 0);
    for (Block block : graph.blocks()) {
      if (!block.incoming().isEmpty()) {
        count(block);
      }
    }
    launchCounter = graph.function().isKernel() ? counterCount++ : NO_COUNTER;
  }

  /** False for a function of the toolkit, or one without line information. */
  public boolean hasUsersCode() {
    return !bodies.isEmpty();
  }

  @Override
  public CoveredFunction description() {
    return new CoveredFunction(graph.function().name(), counterCount, launchCounter, bodies);
  }

  @Override
  public void writeBody(Output out) throws CodeObjectException {
    out.add(CountingCode.DECLARATIONS).add(code.findShard());
    if (launchCounter != NO_COUNTER) {
      out.add(code.countLaunch(launchCounter, NO_COUNTER));
    }
    new BodyWriter(module, graph, insertions, "", out).write();
  }

  private void count(Block block) {
    if (!block.incoming().equals(List.of(graph.entry()))) {
      current = NO_COUNTER;
    }
    int borrowed = StatementRules.borrowedInstructions(block);
    SourceLocation latest = null;
    for (int i = 0; i < block.instructions().size(); i++) {
      Instruction instruction = block.instructions().get(i);
      int index = block.statementIndices().get(i);
      SourceLocation location = instruction.location();
      Body body = bodyFor(owners.at(index), index);
      latest = sources.isUsers(location) ? location : latest;
      if (body != null && latest != null) {
        if (i >= borrowed
            && (i == 0 || instruction.startsLocation())
            && sources.isUsers(location)) {
          body.statements()
              .add(new CoveredFunction.Statement(positionOf(latest), counterAt(index)));
        }
        countCondition(instruction, index, block, body, positionOf(latest));
      }
      // A thread may never get past these, so what follows needs a counter of its own.
      if (instruction.kind() == Instruction.Kind.CALL
          || instruction.kind() == Instruction.Kind.BARRIER) {
        current = NO_COUNTER;
      }
    }
  }

  private void countCondition(
      Instruction instruction, int index, Block block, Body body, Position position) {
    Instruction.Guard whenTrue = conditions.at(instruction, block);
    if (whenTrue != null) {
      Condition condition = new Condition(position, counterCount++, counterCount++);
      body.conditions().add(condition);
      insertions.addBefore(
          index, code.countBothWays(whenTrue, condition.trueCounter(), condition.falseCounter()));
    } else if (instruction.kind() == Instruction.Kind.TABLE_BRANCH) {
      for (Edge edge : block.outgoing()) {
        body.conditions().add(new Condition(position, counterCount, NO_COUNTER));
        insertions.onEdge.put(edge, code.countThreads(counterCount++));
      }
    }
  }

  /** Starts the body at its first instruction. Null if the user did not write it. */
  private @Nullable Body bodyFor(SourceFunctions.Owner owner, int index) {
    SourceLocation definition = owner.definition();
    if (!bodyOf.containsKey(owner) && definition != null && sources.isUsers(definition)) {
      Position start = new Position(sources.indexOf(definition), definition.line(), 0);
      Body body =
          new Body(owner.name(), start, counterAt(index), new ArrayList<>(), new ArrayList<>());
      bodyOf.put(owner, body);
      bodies.add(body);
    }
    return bodyOf.get(owner);
  }

  private int counterAt(int index) {
    if (current == NO_COUNTER) {
      current = counterCount++;
      insertions.addBefore(index, code.countThreads(current));
    }
    return current;
  }

  private Position positionOf(SourceLocation location) {
    return new Position(sources.indexOf(location), location.line(), location.column());
  }
}
