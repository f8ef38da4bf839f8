package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.CounterCall.Counter;
import dev.offloadprof.compiler.internal.IrFunction.Block;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Replaces clang's counting calls in one function by the cheaper ones of runtime.c.
 *
 * <p>A counter in a loop gets a tally, a local variable that the optimiser keeps in registers. It
 * is flushed wherever the thread may leave the function. Other counters go to memory at once.
 */
final class CounterRewriter {
  private static final List<String> DECLARATIONS =
      List.of(
          "declare i64 @__offloadprof_lanes() convergent",
          "declare void @__offloadprof_wave_size(ptr)",
          "declare void @__offloadprof_count_block(i64, ptr, ptr) convergent",
          "declare void @__offloadprof_count_select(i64, ptr, ptr, i64) convergent",
          "declare void @__offloadprof_tally_block(i64, ptr) convergent",
          "declare void @__offloadprof_tally_select(i64, ptr, i64) convergent",
          "declare void @__offloadprof_flush_block(i64, ptr, ptr, ptr) convergent",
          "declare void @__offloadprof_flush_select(i64, ptr, ptr, ptr) convergent");

  private static final String TALLY_TYPE = "[3 x i64]";
  private static final Pattern BOOLEAN = Pattern.compile(" +(%\\S+) = zext (?:nneg )?i1 ");
  private static final Pattern WAVE_SIZE_STORE =
      Pattern.compile(
          " +store i16 [^,]+, (ptr(?: addrspace\\(1\\))?) ([^%]*@\"?__profd_[^%]*), align ");

  private record Tally(String name, boolean select) {}

  private final IrFunction function;
  private final Calls calls;
  private final Set<String> booleans = new HashSet<>();
  private final Map<Counter, Tally> tallies = new LinkedHashMap<>();
  private final Set<String> waveSizeFields = new LinkedHashSet<>();

  /** The block being written. */
  private final List<String> out = new ArrayList<>();

  /** The value that holds the active lanes, or empty if they may have changed since. */
  private String lanes = "";

  private int laneReads;

  private CounterRewriter(IrFunction function, Calls calls) {
    this.function = function;
    this.calls = calls;
  }

  static void rewrite(IrModule module, int registerCounters) {
    Calls calls = new Calls(module);
    boolean privateStack =
        module.lines().stream().anyMatch(line -> line.matches("target datalayout = .*-A5\\b.*"));
    for (IrFunction function : module.functions()) {
      CounterRewriter rewriter = new CounterRewriter(function, calls);
      rewriter.findBooleans();
      rewriter.chooseTallies(registerCounters);
      function.blocks().forEach(rewriter::rewrite);
      rewriter.writePrologue(privateStack);
    }
    module.lines().addAll(DECLARATIONS);
  }

  private void findBooleans() {
    for (Block block : function.blocks()) {
      for (String line : block.lines()) {
        Matcher extension = BOOLEAN.matcher(line);
        if (extension.lookingAt()) {
          booleans.add(extension.group(1));
        }
      }
    }
  }

  /** Prefers the counters of the deepest loops, and those that unrolling has multiplied. */
  private void chooseTallies(int limit) {
    Loops loops = new Loops(function);
    // A kernel that waits for work may never end, and its counts must show while it runs.
    if (loops.hasEndlessLoop() || loops.anyLineInALoop(calls::mayPoll)) {
      return;
    }
    Map<Counter, Double> weights = new LinkedHashMap<>();
    Map<Counter, Boolean> selects = new HashMap<>();
    for (int index = 0; index < function.blocks().size(); index++) {
      double weight = Math.pow(8, loops.depth(index));
      for (String line : function.blocks().get(index).lines()) {
        Optional<CounterCall> call = CounterCall.parse(line, booleans);
        if (call.isPresent() && !call.get().addsNothing()) {
          weights.merge(call.get().counter(), weight, Double::sum);
          selects.merge(call.get().counter(), call.get().isSelect(), Boolean::logicalOr);
        }
      }
    }
    weights.entrySet().stream()
        .filter(entry -> entry.getValue() > 2)
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .limit(limit)
        .map(Map.Entry::getKey)
        .forEachOrdered(
            counter ->
                tallies.put(
                    counter,
                    new Tally(
                        "%ofp.tally." + tallies.size(), selects.getOrDefault(counter, true))));
  }

  private void rewrite(Block block) {
    out.clear();
    lanes = "";
    boolean flushed = false;
    for (String line : block.lines()) {
      Optional<CounterCall> call = CounterCall.parse(line, booleans);
      Matcher store = WAVE_SIZE_STORE.matcher(line);
      if (call.isPresent()) {
        count(call.get());
        flushed = false;
      } else if (store.lookingAt()) {
        String address = store.group(1) + " " + store.group(2);
        waveSizeFields.add(
            store.group(1).equals("ptr") ? address : "ptr addrspacecast (" + address + " to ptr)");
      } else {
        // Nothing may stand between a musttail call and its return.
        boolean leaves = line.startsWith("  ret ") || line.contains("musttail call ");
        if (!flushed && (leaves || calls.mayEndThread(line))) {
          flush();
          flushed = true;
        }
        out.add(line);
        if (Calls.isCall(line) && !line.matches(".* @llvm\\.(?!nvvm|amdgcn).*")) {
          lanes = "";
        }
      }
    }
    block.lines().clear();
    block.lines().addAll(out);
  }

  private void count(CounterCall call) {
    if (call.addsNothing()) {
      return;
    }
    Tally tally = tallies.get(call.counter());
    boolean select = tally == null ? call.isSelect() : tally.select();
    String target = tally == null ? call.counter().arguments() : "ptr " + tally.name();
    emit(
        tally == null ? "count" : "tally", select, target + (select ? ", i64 " + call.step() : ""));
  }

  private void flush() {
    tallies.forEach(
        (counter, tally) -> {
          emit("flush", tally.select(), "ptr " + tally.name() + ", " + counter.arguments());
          out.add(clear(tally));
        });
  }

  private void emit(String operation, boolean select, String arguments) {
    if (lanes.isEmpty()) {
      lanes = "%ofp.lanes." + laneReads++;
      out.add("  " + lanes + " = call i64 @__offloadprof_lanes()");
    }
    out.add(
        "  call void @__offloadprof_%s_%s(i64 %s, %s)"
            .formatted(operation, select ? "select" : "block", lanes, arguments));
  }

  private void writePrologue(boolean privateStack) {
    List<String> prologue = new ArrayList<>();
    for (Tally tally : tallies.values()) {
      if (privateStack) {
        prologue.add("  %s.slot = alloca %s, addrspace(5)".formatted(tally.name(), TALLY_TYPE));
        prologue.add(
            "  %s = addrspacecast ptr addrspace(5) %1$s.slot to ptr".formatted(tally.name()));
      } else {
        prologue.add("  %s = alloca %s".formatted(tally.name(), TALLY_TYPE));
      }
      prologue.add(clear(tally));
    }
    List<String> entry = function.blocks().getFirst().lines();
    // These calls become branches, and a variable must stay in the entry block to be a register.
    int afterVariables = 0;
    while (entry.get(afterVariables).contains(" = alloca ")) {
      afterVariables++;
    }
    waveSizeFields.forEach(
        field -> prologue.add("  call void @__offloadprof_wave_size(" + field + ")"));
    entry.addAll(afterVariables, prologue);
  }

  private static String clear(Tally tally) {
    return "  store " + TALLY_TYPE + " zeroinitializer, ptr " + tally.name();
  }
}
