package dev.offloadprof.compiler.internal;

import static java.util.stream.Collectors.joining;

import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Instruction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Writes new instructions for one function, and keeps the variables that they need. */
final class CodeWriter {
  private final boolean hasPrivateStack;
  private final List<Instruction> variables = new ArrayList<>();
  private final List<String> helpers;
  private List<Instruction> code = new ArrayList<>();
  private int values;

  /** {@code helpers} gets the text of the functions that the module then needs. */
  CodeWriter(boolean hasPrivateStack, List<String> helpers) {
    this.helpers = helpers;
    this.hasPrivateStack = hasPrivateStack;
  }

  /** A pointer to a new integer that starts at 0. The optimiser keeps it in a register. */
  String variable(String type) {
    String name = newName();
    if (hasPrivateStack) {
      variables.add(new Instruction(name + ".private = alloca " + type + ", addrspace(5)"));
      variables.add(
          new Instruction(name + " = addrspacecast ptr addrspace(5) " + name + ".private to ptr"));
    } else {
      variables.add(new Instruction(name + " = alloca " + type));
    }
    variables.add(new Instruction("store " + type + " 0, ptr " + name));
    return "ptr " + name;
  }

  /** The code that makes the variables, for the function's entry. */
  List<Instruction> variables() {
    return variables;
  }

  /** Writes an instruction, and returns the name of its result. */
  String value(String instruction) {
    String name = newName();
    write(name + " = " + instruction);
    return name;
  }

  /** An integer as one of another width. */
  String resized(String type, String value, String toType) {
    int growth = Integer.parseInt(toType.substring(1)) - Integer.parseInt(type.substring(1));
    return growth == 0
        ? value
        : value((growth > 0 ? "zext " : "trunc ") + type + " " + value + " to " + toType);
  }

  /** Writes {@code variable = variable OPERATION operand}. */
  void update(String variable, String operation, String type, String operand) {
    String old = value("load " + type + ", " + variable);
    write(
        "store "
            + type
            + " "
            + value(operation + " " + type + " " + old + ", " + operand)
            + ", "
            + variable);
  }

  /** Returns what a variable holds, and sets it to 0. */
  String drain(String variable, String type) {
    String old = value("load " + type + ", " + variable);
    write("store " + type + " 0, " + variable);
    return old;
  }

  /**
   * Writes a call that seldom does anything. The branch is in a new function for the optimiser to
   * inline, so the blocks and phis of this one stay as they are.
   *
   * @param uses the values and variables that the two parts use, each with its type
   * @param test writes code, and returns an {@code i1}
   */
  void rarely(List<String> uses, Supplier<String> test, Runnable action) {
    String signature =
        "@__offloadprof_rarely." + helpers.size() + "(" + String.join(", ", uses) + ")";
    List<Instruction> before = take();
    write(
        "br i1 "
            + value("call i1 @llvm.expect.i1(i1 " + test.get() + ", i1 false)")
            + ", label %act, label %done");
    String testing = text();
    action.run();
    helpers.add(
        """
        define internal void %s alwaysinline convergent nounwind {
        %sact:
        %s  br label %%done
        done:
          ret void
        }
        """
            .formatted(signature, testing, text()));
    code = before;
    write("call void " + signature);
  }

  private String text() {
    return take().stream().map(Instruction::source).collect(joining());
  }

  void write(String instruction) {
    code.add(new Instruction(instruction));
  }

  void keep(Instruction instruction) {
    code.add(instruction);
  }

  /** Returns what has been written since the last call. */
  List<Instruction> take() {
    List<Instruction> taken = code;
    code = new ArrayList<>();
    return taken;
  }

  /** Gives a block what has been written since the last {@link #take}. */
  void replace(Block block) {
    block.instructions().clear();
    block.instructions().addAll(take());
  }

  private String newName() {
    return "%ofp." + values++;
  }
}
