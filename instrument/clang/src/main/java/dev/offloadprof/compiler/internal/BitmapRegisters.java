package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.Phrase;
import dev.offloadprof.compiler.internal.ir.Token;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Keeps a function's MC/DC bitmaps in variables. clang would read memory at each decision, to see
 * whether its bit is set already.
 */
final class BitmapRegisters {
  private static final int MOST_WORDS = 6;

  /** The byte of a bitmap at a constant offset. */
  private record Place(String bitmap, String addressSpace, int offset) {
    Place plus(int bytes) {
      return new Place(bitmap, addressSpace, offset + bytes);
    }

    Place word() {
      return plus(-(offset % Integer.BYTES));
    }

    String address() {
      String start =
          addressSpace.isEmpty()
              ? bitmap
              : "addrspacecast (ptr " + addressSpace + " " + bitmap + " to ptr)";
      return "ptr getelementptr (i8, ptr " + start + ", i64 " + offset + ")";
    }
  }

  private final CodeWriter code;
  private final Map<Place, String> words = new LinkedHashMap<>();

  /** How much of each word the function uses. The bitmap may end there. */
  private final Map<Place, Integer> bytes = new HashMap<>();

  BitmapRegisters(CodeWriter code) {
    this.code = code;
  }

  /** Takes over the function's accesses, those of the deepest loops first. */
  void takeOver(IrFunction function, Loops loops) {
    IntStream.range(0, function.blocks().size())
        .boxed()
        .sorted(Comparator.comparingInt(block -> -loops.around(block).size()))
        .flatMap(block -> function.blocks().get(block).instructions().stream())
        .filter(instruction -> !instruction.is("load"))
        .flatMap(instruction -> placeOf(instruction).stream())
        .map(Place::word)
        .distinct()
        .limit(MOST_WORDS)
        .forEach(word -> words.put(word, code.variable("i32")));
    for (Block block : words.isEmpty() ? List.<Block>of() : function.blocks()) {
      block.instructions().forEach(this::rewrite);
      code.replace(block);
    }
  }

  private void rewrite(Instruction access) {
    Place place = placeOf(access).orElse(null);
    String variable = place == null ? null : words.get(place.word());
    if (place == null || variable == null) {
      code.keep(access);
      return;
    }
    // A byte that reads as 0 makes the code set its bit every time, and so without a branch.
    if (!access.result().isEmpty()) {
      code.write(access.result() + " = freeze i8 0");
    }
    if (!access.is("load")) {
      int inWord = place.offset % Integer.BYTES;
      bytes.merge(place.word(), inWord + 1, Math::max);
      Phrase bits = access.isCall() ? access.arguments().get(1) : access.operand(1);
      String widened = code.resized("i8", bits.get(1).text(), "i32");
      code.update(
          variable, "or", "i32", code.value("shl i32 " + widened + ", " + inWord * Byte.SIZE));
    }
  }

  private static Optional<Place> placeOf(Instruction access) {
    if (access.is("load") && access.operand(0).get(0).is("i8")) {
      return resolve(access.operand(1));
    } else if (access.is("atomicrmw")
        && access.operand(0).has("or")
        && access.operand(1).has("i8")) {
      return resolve(access.operand(0));
    }
    return access.callee().equals(InlineCounts.SETS_BITS)
        ? resolve(access.arguments().get(0))
        : Optional.empty();
  }

  private static Optional<Place> resolve(Phrase pointer) {
    Token last = pointer.last();
    if (last.isGlobal() && last.name().startsWith("__profbm_")) {
      return Optional.of(
          new Place(last.text(), pointer.find(token -> token.is("addrspace")).toString(), 0));
    } else if (pointer.has("addrspacecast")) {
      return resolve(last.inner().before("to"));
    } else if (!pointer.has("getelementptr")) {
      return Optional.empty();
    }
    // LLVM writes the offset in bytes, or up to release 18 as an index into the array of bytes.
    List<Phrase> parts = last.inner().split();
    boolean isInBytes = parts.size() == 3 ? parts.get(0).has("i8") : parts.get(2).last().is("0");
    String offset = last.inner().last().text();
    return isInBytes && offset.matches("\\d{1,9}")
        ? resolve(parts.get(1)).map(start -> start.plus(Integer.parseInt(offset)))
        : Optional.empty();
  }

  /** Writes a flush that takes little code. */
  void flush() {
    words.forEach(
        (word, variable) ->
            code.write(
                "call void @__offloadprof_set_word("
                    + word.address()
                    + ", i32 "
                    + code.drain(variable, "i32")
                    + ")"));
  }

  /** Writes a flush that takes little time, around other code that hides the wait for memory. */
  void flushAround(Runnable other) {
    List<String> calls = new ArrayList<>();
    words.forEach(
        (word, variable) -> {
          String seen =
              code.value(
                  "call i32 @__offloadprof_read_word("
                      + word.address()
                      + ", i32 "
                      + bytes.get(word)
                      + ")");
          String arguments =
              word.address() + ", i32 " + code.drain(variable, "i32") + ", i32 " + seen;
          calls.add("call void @__offloadprof_set_word_if_new(" + arguments + ")");
        });
    other.run();
    calls.forEach(code::write);
  }
}
