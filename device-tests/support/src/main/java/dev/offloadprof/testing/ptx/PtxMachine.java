package dev.offloadprof.testing.ptx;

import dev.offloadprof.testing.ptx.Code.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** A loaded module. Its memory is zeros at first, and a value is read as it was written. */
public final class PtxMachine {
  /** A thread that takes longer is left where it is, as one that never ends. */
  private static final int MOST_STEPS = 100_000;

  private final List<Code> functions;
  private final List<String> symbols = new ArrayList<>();
  private final Map<Long, Long> memory = new TreeMap<>();
  private final Map<String, Long> executed = new TreeMap<>();
  private final Map<String, Long> specialRegisters = new HashMap<>();
  private int stepsLeft;

  public PtxMachine(String ptx) {
    this.functions = Code.allIn(ptx);
    functions.forEach(function -> symbols.add(function.name()));
  }

  /** Where a global variable or a function lies. Any other name stands for a buffer. */
  public long addressOf(String symbol) {
    if (!symbols.contains(symbol)) {
      symbols.add(symbol);
    }
    return (symbols.indexOf(symbol) + 1L) << Integer.SIZE;
  }

  public long[] read(long address, int count, int bytesEach) {
    return LongStream.range(0, count)
        .map(i -> memory.getOrDefault(address + i * bytesEach, 0L))
        .toArray();
  }

  /** How many instructions each line has executed, by names such as {@code kernel:12}. */
  public Map<String, Long> executed() {
    return executed;
  }

  public void launch(String kernel, int workgroups, int threads, long... arguments) {
    for (String axis : List.of("y", "z")) {
      specialRegisters.putAll(
          Map.of(
              "%tid." + axis,
              0L,
              "%ctaid." + axis,
              0L,
              "%ntid." + axis,
              1L,
              "%nctaid." + axis,
              1L));
    }
    for (long workgroup = 0; workgroup < workgroups; workgroup++) {
      for (long thread = 0; thread < threads; thread++) {
        long lane = thread % 32;
        specialRegisters.putAll(
            Map.of("%ctaid.x", workgroup, "%nctaid.x", (long) workgroups, "%smid", 0L));
        specialRegisters.putAll(
            Map.of(
                "%tid.x",
                thread,
                "%ntid.x",
                (long) threads,
                "%laneid",
                lane,
                "%lanemask_lt",
                (1L << lane) - 1));
        stepsLeft = MOST_STEPS;
        new Frame(functions.get(symbols.indexOf(kernel)), arguments).run();
      }
    }
  }

  /** One call of a function. */
  private final class Frame {
    private final Code code;

    /** Its registers and parameters. */
    private final Map<String, Long> values = new HashMap<>(specialRegisters);

    Frame(Code code, long[] arguments) {
      this.code = code;
      int first = code.parameters().size() - arguments.length;
      for (int i = 0; i < arguments.length; i++) {
        values.put(code.parameters().get(first + i), arguments[i]);
      }
    }

    void run() {
      for (int next = 0; next < code.steps().size() && stepsLeft-- > 0; ) {
        Step step = code.steps().get(next++);
        if (step.opcode().get(0).isEmpty()) {
          continue; // A directive.
        }
        executed.merge(code.name() + ":" + step.line(), 1L, Long::sum);
        if (step.guard().isEmpty() || valueOf(step.guard().substring(1)) != 0) {
          next = execute(step, next);
        }
      }
    }

    /** Returns the index of the next step. */
    private int execute(Step step, int next) {
      List<String> operands = step.operands();
      switch (step.opcode().get(0)) {
        case "bra" -> {
          return code.find(operands.get(0), step);
        }
        case "brx" -> {
          Step table = code.steps().get(code.find(operands.get(1), step));
          return code.find(table.operands().get((int) valueOf(operands.get(0))), table);
        }
        case "ret" -> {
          return Integer.MAX_VALUE;
        }
        case "exit" -> stepsLeft = 0;
        case "call" -> call(step);
        case "ld" ->
            values.put(
                operands.get(0),
                step.has("param")
                    ? valueOf(baseOf(operands.get(1)))
                    : memory.getOrDefault(addressIn(operands.get(1)), 0L));
        case "st" -> {
          if (step.has("param")) {
            values.put(baseOf(operands.get(0)), valueOf(operands.get(1)));
          } else {
            memory.put(addressIn(operands.get(0)), valueOf(operands.get(1)));
          }
        }
        case "red" -> memory.merge(addressIn(operands.get(0)), valueOf(operands.get(1)), Long::sum);
        default ->
            values.put(
                operands.get(0),
                Arithmetic.evaluate(
                    step, position -> valueOf(operands.get(position)), 1L << valueOf("%laneid")));
      }
      return next;
    }

    private void call(Step step) {
      List<String> words = new ArrayList<>(step.operands());
      words.removeIf(String::isEmpty);
      String result = words.get(0).startsWith("retval") ? words.remove(0) : "";
      String callee = words.remove(0);
      if (callee.startsWith("%")) {
        code.find(words.remove(words.size() - 1), step); // Its prototype must be in sight.
      }
      Code function = functions.get((int) (valueOf(callee) >> Integer.SIZE) - 1);
      Frame frame = new Frame(function, words.stream().mapToLong(this::valueOf).toArray());
      frame.run();
      if (!result.isEmpty()) {
        values.put(result, frame.values.getOrDefault(function.parameters().get(0), 0L));
      }
    }

    private long addressIn(String brackets) {
      int plus = brackets.indexOf('+');
      return valueOf(baseOf(brackets))
          + (plus < 0 ? 0 : Long.parseLong(brackets.substring(plus + 1, brackets.length() - 1)));
    }

    private static String baseOf(String brackets) {
      return brackets.substring(1).split("[+\\]]", -1)[0];
    }

    private long valueOf(String operand) {
      if (operand.startsWith("!")) {
        return valueOf(operand.substring(1)) ^ 1;
      } else if (operand.startsWith("-") || Character.isDigit(operand.charAt(0))) {
        return Long.decode(operand);
      } else if (operand.startsWith("%") && !values.containsKey(operand)) {
        throw new AssertionError(code.name() + " reads " + operand + " before it is set");
      }
      return values.containsKey(operand) ? values.get(operand) : addressOf(operand);
    }
  }
}
