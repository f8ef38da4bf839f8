package dev.offloadprof.mock.internal.ptx.isa;

import static dev.offloadprof.mock.internal.ptx.number.Type.PRED;
import static dev.offloadprof.mock.internal.ptx.number.Type.U32;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.mock.internal.BlockOrder;
import dev.offloadprof.mock.internal.ptx.machine.Action;
import dev.offloadprof.mock.internal.ptx.machine.Fault;
import dev.offloadprof.mock.internal.ptx.machine.Register;
import dev.offloadprof.mock.internal.ptx.machine.Routine;
import dev.offloadprof.mock.internal.ptx.machine.Slot;
import dev.offloadprof.mock.internal.ptx.machine.Step;
import dev.offloadprof.mock.internal.ptx.machine.Wave;
import dev.offloadprof.ptx.flow.Block;
import dev.offloadprof.ptx.flow.Edge;
import dev.offloadprof.ptx.flow.FlowGraph;
import dev.offloadprof.ptx.syntax.Instruction;
import dev.offloadprof.ptx.syntax.Operand;
import dev.offloadprof.ptx.syntax.PtxFunction;
import dev.offloadprof.ptx.syntax.PtxModule;
import dev.offloadprof.ptx.syntax.SourceLocation;
import dev.offloadprof.ptx.syntax.Statement;
import dev.offloadprof.ptx.syntax.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decodes one function, and lays its blocks out in the order in which waves run them. */
public final class RoutineDecoder {
  /** Floats come first, since integers have instructions of the same names. */
  private static final List<Predicate<Decoding>> FAMILIES =
      List.of(
          Moves::decode,
          MemoryOps::decode,
          FloatOps::decode,
          IntegerOps::decode,
          BitOps::decode,
          Comparisons::decode,
          Conversions::decode,
          WaveOps::decode,
          Calls::decode);

  private final PtxModule module;
  private final PtxFunction function;
  private final Names names;
  private final FlowGraph graph;
  private final BlockOrder order;
  private final Map<Integer, Block> blockByLastStatement = new HashMap<>();

  /** The first step of each position. Jumps read it as they run, when it has been filled. */
  private final int[] starts;

  private RoutineDecoder(PtxModule module, PtxFunction function, Linkage linkage) {
    this.module = module;
    this.function = function;
    this.names = new Names(linkage);
    this.graph = new FlowGraph(function, call -> false);
    this.order = new BlockOrder(graph.blocks().stream().map(RoutineDecoder::successors).toList());
    this.starts = new int[order.size()];
    for (Block block : graph.forwardOrder()) {
      List<Integer> indices = block.statementIndices();
      if (!indices.isEmpty()) {
        blockByLastStatement.put(indices.get(indices.size() - 1), block);
      }
    }
  }

  public static Routine decode(PtxModule module, PtxFunction function, Linkage linkage) {
    try {
      return new RoutineDecoder(module, function, linkage).decode();
    } catch (CodeObjectException e) {
      throw Fault.unsupported("a declaration in " + function.name());
    }
  }

  private static List<Integer> successors(Block block) {
    return block.outgoing().stream()
        .map(Edge::to)
        .filter(to -> !to.isOutside())
        .map(Block::index)
        .toList();
  }

  private Routine decode() throws CodeObjectException {
    Variable.Signature signature = module.signatureOf(function);
    List<Slot> parameters = List.of();
    if (function.isKernel()) {
      signature.parameters().forEach(names::declareKernelParameter);
    } else {
      parameters = declareAll(signature.parameters());
    }
    List<Slot> results = declareAll(signature.results());
    return names.routine(layOut(decodeStatements()), parameters, results);
  }

  private List<Slot> declareAll(List<Variable> variables) {
    variables.forEach(variable -> names.declare(variable, function.text()));
    return variables.stream().map(variable -> names.slot(variable.name()).orElseThrow()).toList();
  }

  /** In the order of the text, on which the meaning of names depends. */
  private Map<Integer, Step> decodeStatements() throws CodeObjectException {
    Map<Integer, Step> steps = new HashMap<>();
    for (int index = 0; index < function.statements().size(); index++) {
      Statement statement = function.statements().get(index);
      if (statement instanceof Instruction instruction) {
        steps.put(index, decode(instruction, blockByLastStatement.get(index)));
      } else if (statement instanceof Statement.Declaration declaration) {
        for (Variable variable : module.variablesIn(declaration.text())) {
          names.declare(variable, declaration.text());
        }
      } else if (statement instanceof Statement.Other other) {
        switch (module.text().charAt(other.text().start())) {
          case '{' -> names.open();
          case '}' -> names.close();
          default -> {}
        }
      }
    }
    return steps;
  }

  /** {@code ended} is the block that the instruction ends, if a thread can get there. */
  private Step decode(Instruction instruction, @Nullable Block ended) {
    Opcode opcode = new Opcode(instruction.opcode());
    Supplier<String> place = () -> placeOf(instruction);
    Instruction.Guard guard = instruction.guard();
    boolean isNegated = guard != null && guard.isNegated();
    Register predicate = null;
    try {
      if (guard != null) {
        predicate =
            new Decoding(opcode, List.of(), names)
                .output(new Operand.Name(guard.register(), 0), PRED);
      }
      Decoding it = new Decoding(opcode, operandsOf(instruction, opcode), names);
      if (ended != null && !graph.targetsOf(ended).isEmpty()) {
        branch(it, ended);
      } else {
        opcode.require(FAMILIES.stream().anyMatch(family -> family.test(it)));
      }
      return it.toStep(predicate, isNegated, place);
    } catch (Fault unsupported) {
      Action fail =
          (lanes, mask) -> {
            throw unsupported;
          };
      return new Step(predicate, isNegated, fail, false, place);
    }
  }

  private List<Operand> operandsOf(Instruction instruction, Opcode opcode) {
    try {
      return module.operandsOf(instruction);
    } catch (CodeObjectException e) {
      throw opcode.unknown();
    }
  }

  private void branch(Decoding it, Block from) {
    it.opcode().take("uni");
    int[] targets = graph.targetsOf(from).stream().mapToInt(to -> positionOn(from, to)).toArray();
    if (!it.opcode().take("idx")) {
      it.emitSteering(lanes -> lanes.jump(starts[targets[0]]));
      return;
    }
    Register choice = it.input(0, U32);
    it.emitSteering(
        lanes ->
            Wave.forEach(
                lanes.mask(),
                lane -> {
                  long index = choice.get(lanes.frame(), lane);
                  if (index >= targets.length) {
                    throw new Fault(Fault.Kind.LAUNCH_FAILURE, "jumped past the end of a table");
                  }
                  lanes.part(1 << lane).jump(starts[targets[(int) index]]);
                }));
  }

  private int positionOn(Block from, Block to) {
    return order.jumpsBack(from.index(), to.index())
        ? order.loopEnd(to.index())
        : order.position(to.index());
  }

  private List<Step> layOut(Map<Integer, Step> decoded) {
    Map<Integer, List<Step>> byPosition = new TreeMap<>();
    for (Block block : graph.forwardOrder()) {
      int position = order.position(block.index());
      List<Step> steps =
          new ArrayList<>(block.statementIndices().stream().map(decoded::get).toList());
      for (Edge edge : block.outgoing()) {
        if (edge.kind() == Edge.Kind.FALL_THROUGH) {
          steps.add(
              edge.to().isOutside()
                  ? implied((lanes, mask) -> lanes.returnToCaller())
                  : jumpTo(positionOn(block, edge.to())));
        }
      }
      byPosition.put(position, steps);
      if (order.loopEnd(block.index()) != BlockOrder.NONE) {
        byPosition.put(order.loopEnd(block.index()), List.of(jumpTo(position)));
      }
    }
    List<Step> all = new ArrayList<>();
    byPosition.forEach(
        (position, steps) -> {
          starts[position] = all.size();
          all.addAll(steps);
        });
    return all;
  }

  private Step jumpTo(int position) {
    return implied((lanes, mask) -> lanes.jump(starts[position]));
  }

  private Step implied(Action action) {
    return new Step(null, false, action, true, function::name);
  }

  /** Its source line and those of the calls that it was inlined at, if the PTX tells them. */
  private String placeOf(Instruction instruction) {
    StringJoiner place = new StringJoiner(", called from ").setEmptyValue("");
    for (SourceLocation at = instruction.location(); at != null; at = at.inlinedAt()) {
      if (at.line() > 0) {
        place.add(module.files().getOrDefault(at.file(), "?") + ":" + at.line());
      }
    }
    return place.length() > 0
        ? place.toString()
        : "line " + instruction.line() + " of its PTX (-lineinfo adds source lines)";
  }
}
