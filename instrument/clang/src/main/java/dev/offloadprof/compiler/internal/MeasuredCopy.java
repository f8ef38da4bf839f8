package dev.offloadprof.compiler.internal;

import static java.util.Objects.requireNonNull;

import dev.offloadprof.compiler.internal.TallyPlan.Tally;
import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Instruction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Makes a body count lanes and waves.
 *
 * <p>A group in a loop gets a tally, a variable that is flushed at the top of its loop when it is
 * nearly full, and wherever the thread may leave the function. Other groups go to memory at once.
 */
final class MeasuredCopy {
  private final CounterRewriter.Shared shared;
  private final CodeWriter code;
  private final Map<Counter, CounterGroup> groups = new HashMap<>();

  /** The variables of the tallies, by the first counters of their groups. */
  private final Map<Counter, String> variables = new HashMap<>();

  /** The value that holds the active lanes, or empty if they may have changed since. */
  private String lanes = "";

  private String slot = "";

  MeasuredCopy(CounterRewriter.Shared shared, CodeWriter code, List<CounterGroup> groups) {
    this.shared = shared;
    this.code = code;
    groups.forEach(group -> this.groups.put(group.first(), group));
  }

  /** {@code share} is the value that tells how much of the launch is not measured. */
  void rewrite(
      List<Block> body,
      String share,
      List<Tally> tallies,
      BitmapRegisters bits,
      List<String> waveSizeFields) {
    tallies.forEach(tally -> variables.put(tally.group().first(), code.variable("i32")));
    findSlot(share);
    for (String field : waveSizeFields) {
      code.write("call void @__offloadprof_wave_size(" + field + ")");
    }
    List<Instruction> prologue = code.take();
    Set<String> booleans = CounterCall.booleansOf(body);
    for (int block = 0; block < body.size(); block++) {
      rewrite(body.get(block), booleans, tallies, bits);
      int header = block;
      spillAt(
          body.get(block),
          tallies.stream().filter(each -> each.headers().contains(header)).toList());
    }
    body.get(0).prepend(prologue);
  }

  /** Must come before all counting. */
  void findSlot(String share) {
    slot = "i32 " + code.value("call i32 @__offloadprof_slot(i32 " + share + ")");
  }

  private void rewrite(
      Block block, Set<String> booleans, List<Tally> tallies, BitmapRegisters bits) {
    lanes = "";
    boolean isFlushed = false;
    for (Instruction instruction : block.instructions()) {
      Optional<CounterCall> call = CounterCall.parse(instruction, booleans);
      if (call.isPresent()) {
        count(call.get());
        isFlushed = false;
        continue;
      }
      if (Calls.returns(instruction, block) || shared.calls().mayNotReturn(instruction)) {
        if (!isFlushed) {
          tallies.forEach(tally -> flush(tally, false));
        }
        isFlushed = true;
        bits.flush();
      }
      code.keep(instruction);
      lanes = CounterGroup.mayChangeLanes(instruction) ? "" : lanes;
    }
    code.replace(block);
  }

  /** Writes the code for one step. */
  void count(CounterCall call) {
    CounterGroup group = requireNonNull(groups.get(call.counter()));
    String variable = variables.get(group.first());
    boolean select = variable != null ? group.isSelect() : call.isSelect();
    String step = select ? ", i64 " + call.step() : "";
    if (variable != null) {
      emit("tally", select, variable + step);
    } else {
      emit("count", select, shared.addressesOf(group) + ", " + slot + step);
    }
  }

  private void flush(Tally tally, boolean isInLoop) {
    // A flush sums over its lanes, and an instruction such as a division may have branched since.
    lanes = "";
    CounterGroup group = tally.group();
    emit(
        "flush",
        group.isSelect(),
        variableOf(tally)
            + ", "
            + shared.addressesOf(group)
            + ", "
            + slot
            + ", i32 "
            + (isInLoop ? 1 : 0));
  }

  /** Makes a loop's header flush the loop's tallies when one is due. */
  private void spillAt(Block header, List<Tally> tested) {
    if (tested.isEmpty()) {
      return;
    }
    List<String> uses =
        Stream.concat(Stream.of(slot), tested.stream().map(this::variableOf)).toList();
    code.rarely(uses, () -> isAnyDue(tested), () -> tested.forEach(tally -> flush(tally, true)));
    header.prepend(code.take());
  }

  private String isAnyDue(List<Tally> tallies) {
    String all = "0";
    for (Tally tally : tallies) {
      String callee = "@__offloadprof_due_" + (tally.group().isSelect() ? "select" : "block");
      all =
          code.value(
              "or i32 "
                  + all
                  + ", "
                  + code.value("call i32 " + callee + "(" + variableOf(tally) + ")"));
    }
    return code.value("icmp ne i32 0, " + all);
  }

  private void emit(String operation, boolean select, String arguments) {
    if (lanes.isEmpty()) {
      lanes = code.value("call i64 @__offloadprof_lanes()");
    }
    code.write(
        "call void @__offloadprof_"
            + operation
            + (select ? "_select" : "_block")
            + "(i64 "
            + lanes
            + ", "
            + arguments
            + ")");
    // The other operations branch. Where a branch ends, NVIDIA GPUs may join groups of lanes that
    // were apart, and a sum over the old group then takes in the others too.
    if (!operation.equals("tally")) {
      lanes = "";
    }
  }

  private String variableOf(Tally tally) {
    return requireNonNull(variables.get(tally.group().first()));
  }
}
