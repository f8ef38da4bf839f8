package dev.offloadprof.compiler.internal;

import static java.util.Objects.requireNonNull;

import dev.offloadprof.compiler.internal.FieldPlan.Field;
import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Makes a body count lanes alone.
 *
 * <p>A step is a plain add to a variable, so the optimiser unrolls loops and makes selects as it
 * would without counters. As the thread leaves, the wave sums its variables and adds them to memory
 * at once. A running kernel therefore never shows more than has run.
 */
final class FastCopy {
  /** Each place at which the thread may end takes a whole flush. */
  private static final int MOST_EARLY_FLUSHES = 4;

  /** What one call of the runtime takes. */
  private static final int WORDS_PER_CALL = 8;

  private final CounterRewriter.Shared shared;
  private final CodeWriter code;
  private final FieldPlan plan;
  private final BitmapRegisters bits;

  /** For the groups that the plan has no room for. */
  private final MeasuredCopy inMemory;

  private final List<String> words = new ArrayList<>();
  private final Map<Counter, Register> registers = new HashMap<>();
  private final Set<Counter> leftOut = new HashSet<>();
  private String shard = "";

  /** Where a group counts. */
  private record Register(String variable, String type, int shift) {}

  FastCopy(
      CounterRewriter.Shared shared,
      CodeWriter code,
      List<CounterGroup> groups,
      FieldPlan plan,
      BitmapRegisters bits) {
    this.shared = shared;
    this.code = code;
    this.plan = plan;
    this.bits = bits;
    this.inMemory = new MeasuredCopy(shared, code, groups);
    while (words.size() < plan.words()) {
      words.add(code.variable("i32"));
    }
    for (Field field : plan.fields()) {
      registers.put(
          field.group().first(),
          field.type().isEmpty()
              ? new Register(words.get(field.word()), "i32", field.shift())
              : new Register(code.variable(field.type()), field.type(), 0));
    }
    groups.stream().filter(FieldPlan::countsLaunches).forEach(group -> leftOut.add(group.first()));
  }

  static boolean suits(IrFunction function, Calls calls) {
    return function.instructions().filter(calls::mayLeaveQuietly).count() <= MOST_EARLY_FLUSHES;
  }

  void rewrite(List<Block> body) {
    inMemory.findSlot("0");
    shard = "i64 " + code.value("call i64 @__offloadprof_unmeasured_shard()");
    List<Instruction> prologue = code.take();
    Set<String> booleans = CounterCall.booleansOf(body);
    for (Block block : body) {
      for (Instruction instruction : block.instructions()) {
        Optional<CounterCall> call = CounterCall.parse(instruction, booleans);
        if (call.isPresent()) {
          count(call.get());
          continue;
        }
        if (Calls.returns(instruction, block) || shared.calls().mayLeaveQuietly(instruction)) {
          flush();
        }
        code.keep(instruction);
      }
      code.replace(block);
    }
    body.get(0).prepend(prologue);
  }

  private void count(CounterCall call) {
    Register register = registers.get(call.counter());
    if (register != null) {
      String step = code.resized("i64", call.step(), register.type);
      step = code.value("shl " + register.type + " " + step + ", " + register.shift);
      code.update(register.variable, "add", register.type, step);
    } else if (!leftOut.contains(call.counter())) {
      inMemory.count(call);
    }
  }

  private void flush() {
    List<Field> unbounded = plan.fields().stream().filter(Field::mayOverflow).toList();
    if (!unbounded.isEmpty()) {
      // A count too large for its field took so long that each lane can afford atomics of its own.
      code.rarely(
          unbounded.stream().map(this::variableOf).toList(),
          () -> isAnyTooLarge(unbounded),
          () -> unbounded.forEach(this::addAlone));
    }
    plan.fields().stream().filter(field -> !field.type().isEmpty()).forEach(this::moveToWord);
    bits.flushAround(this::flushWords);
  }

  private void flushWords() {
    String lanes = "i64 " + code.value("call i64 @__offloadprof_lanes()");
    List<String> sums = new ArrayList<>();
    for (String word : words) {
      String own = code.drain(word, "i32");
      sums.add(
          "i32 " + code.value("call i32 @__offloadprof_sum_word(" + lanes + ", i32 " + own + ")"));
    }
    for (int first = 0; first < sums.size(); first += WORDS_PER_CALL) {
      StringBuilder arguments =
          new StringBuilder(lanes + ", " + shard + ", " + shared.fields().add(entriesFrom(first)));
      for (int word = first; word < first + WORDS_PER_CALL; word++) {
        arguments.append(", ").append(sums.get(Math.min(word, sums.size() - 1)));
      }
      code.write("call void @__offloadprof_add_fields(" + arguments + ")");
    }
  }

  private String isAnyTooLarge(List<Field> fields) {
    String all = "0";
    for (Field field : fields) {
      String count = code.value("load " + field.type() + ", " + variableOf(field));
      all = code.value("or i64 " + all + ", " + code.resized(field.type(), count, "i64"));
    }
    return code.value("icmp uge i64 " + all + ", " + plan.limit());
  }

  private void addAlone(Field field) {
    code.write(
        "call void @__offloadprof_add_alone("
            + shared.addressesOf(field.group())
            + ", i64 "
            + drain(field, "i64")
            + ")");
  }

  private void moveToWord(Field field) {
    code.update(
        words.get(field.word()),
        "add",
        "i32",
        code.value("shl i32 " + drain(field, "i32") + ", " + field.shift()));
  }

  private String drain(Field field, String type) {
    return code.resized(field.type(), code.drain(variableOf(field), field.type()), type);
  }

  private String variableOf(Field field) {
    return requireNonNull(registers.get(field.group().first())).variable;
  }

  /** As {@code struct ofp_field} has them. */
  private List<String> entriesFrom(int firstWord) {
    List<String> entries = new ArrayList<>();
    for (Field field : plan.fields()) {
      int word = field.word() - firstWord;
      if (word >= 0 && word < WORDS_PER_CALL) {
        String place =
            ", i32 "
                + ((1 << field.width()) - 1)
                + ", i32 "
                + (word * Integer.SIZE + field.shift());
        field.group().counters().forEach(counter -> entries.add(counter.standard() + place));
      }
    }
    return entries;
  }
}
