package dev.offloadprof.ptx.flow;

import dev.offloadprof.ptx.syntax.Instruction;
import dev.offloadprof.ptx.syntax.PtxFunction;
import dev.offloadprof.ptx.syntax.PtxModule;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which functions of a module call which. */
public final class CallGraph {
  /** Stands for the target of every call through a pointer. It is no valid name. */
  private static final String POINTER = "*";

  /** What the driver provides. A failed assertion ends the whole launch, as a trap does. */
  private static final Set<String> RETURNING_SYSTEM_CALLS =
      Set.of("vprintf", "malloc", "free", "__assertfail");

  private final Map<String, List<String>> callees = new HashMap<>();
  private final Map<String, List<String>> callers = new HashMap<>();
  private final Set<String> mayEndThread;

  public CallGraph(PtxModule module) {
    Set<String> defined = new HashSet<>(RETURNING_SYSTEM_CALLS);
    Set<String> ending = new HashSet<>();
    for (PtxFunction function : module.functions()) {
      defined.add(function.name());
      if (!function.isKernel()) {
        add(POINTER, function.name());
      }
      for (Instruction instruction : function.instructions()) {
        if (instruction.kind() == Instruction.Kind.CALL) {
          add(function.name(), calleeOf(instruction));
        } else if (instruction.kind() == Instruction.Kind.EXIT) {
          ending.add(function.name());
        }
      }
    }
    // Nothing is known of a function in another module, which a pointer may also lead to.
    callers.keySet().stream().filter(name -> !defined.contains(name)).forEach(ending::add);
    this.mayEndThread = closure(ending, callers);
  }

  private void add(String caller, String callee) {
    callees.computeIfAbsent(caller, absent -> new ArrayList<>()).add(callee);
    callers.computeIfAbsent(callee, absent -> new ArrayList<>()).add(caller);
  }

  private static String calleeOf(Instruction call) {
    return call.isIndirectCall() ? POINTER : call.operands().get(0);
  }

  /** Whether a thread may reach an {@code exit} within the call, and so never return from it. */
  public boolean mayEndThread(Instruction call) {
    return mayEndThread.contains(calleeOf(call));
  }

  /** These functions and all that they may call. */
  public Set<String> reachedFrom(Collection<String> functions) {
    return closure(functions, callees);
  }

  /** These functions and all that may call them. */
  public Set<String> leadingTo(Collection<String> functions) {
    return closure(functions, callers);
  }

  private static Set<String> closure(Collection<String> start, Map<String, List<String>> steps) {
    Set<String> found = new HashSet<>(start);
    Deque<String> pending = new ArrayDeque<>(start);
    while (!pending.isEmpty()) {
      for (String next : steps.getOrDefault(pending.pop(), List.of())) {
        if (found.add(next)) {
          pending.push(next);
        }
      }
    }
    return found;
  }
}
