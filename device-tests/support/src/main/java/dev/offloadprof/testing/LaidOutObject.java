package dev.offloadprof.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * An amdgcn code object with an IR-level profile in a layout that no released compiler emits. It
 * has no code that counts: tests write to its exported counter arrays. Start with {@link
 * CodeObjectFixtures#sevenPointer} or {@link CodeObjectFixtures#slotted}.
 */
public final class LaidOutObject {
  private final boolean slotted;
  private String architecture = "gfx1100";
  private List<String> cuids = List.of("");
  private int functions = 2;
  private int counters = 3;
  private int slots;

  LaidOutObject(boolean slotted) {
    this.slotted = slotted;
    slots = slotted ? 256 : 1;
  }

  public LaidOutObject architecture(String targetId) {
    architecture = targetId;
    return this;
  }

  /** One translation unit for each suffix. By default there is one, whose table has no suffix. */
  public LaidOutObject cuids(String... suffixes) {
    cuids = List.of(suffixes);
    return this;
  }

  /** The size of each translation unit: by default 2 functions with 3 counters each. */
  public LaidOutObject size(int functionsPerUnit, int countersPerFunction) {
    functions = functionsPerUnit;
    counters = countersPerFunction;
    return this;
  }

  /** The cells for each counter of a slotted layout: by default 256. */
  public LaidOutObject slots(int slotsPerCounter) {
    slots = slotsPerCounter;
    return this;
  }

  /** Functions are numbered from 0 through all the units. */
  public static String functionName(int function) {
    return "function_" + function;
  }

  public static long functionHash(int function) {
    return 0x1000L + function;
  }

  /** The exported u64 array of a unit's counters. */
  public String countersSymbol(int unit) {
    return (slotted ? "__llvm_prf_c_" : "fixture_counters_") + cuids.get(unit);
  }

  /** The exported array of a slotted unit's uniform counters, laid out like its counters. */
  public String uniformSymbol(int unit) {
    return "__profu_all_" + cuids.get(unit);
  }

  /** The index of a cell in the arrays of the function's unit. */
  public int cell(int function, int counter, int slot) {
    return ((function % functions) * counters + counter) * slots + slot;
  }

  /** Builds the code object, with its intermediate files in a new folder beside it. */
  public Path build(Path output) {
    try {
      List<Path> objects = new ArrayList<>();
      for (int unit = 0; unit < cuids.size(); unit++) {
        Path folder = CodeObjectFixtures.scratchBeside(output);
        Files.writeString(folder.resolve("unit.h"), header(unit));
        objects.add(CodeObjectFixtures.compileC("laid_out.c", architecture, folder, "-I", folder));
      }
      return CodeObjectFixtures.link(output, objects);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String header(int unit) {
    StringJoiner records = new StringJoiner(" ");
    StringJoiner names = new StringJoiner("\1");
    for (int i = 0; i < functions; i++) {
      int function = unit * functions + i;
      String name = functionName(function);
      records.add("X(%d, %#x, %#x)".formatted(i, nameRef(name), functionHash(function)));
      names.add(name);
    }
    String cuid = cuids.get(unit);
    return """
        #define SLOTTED %d
        #define CUID %s
        #define TABLE_SUFFIX %s
        #define SLOTS %d
        #define FUNCTION_COUNT %d
        #define COUNTERS_PER_FUNCTION %d
        #define NAME_BYTES %s
        #define FUNCTIONS(X) %s
        """
        .formatted(
            slotted ? 1 : 0,
            cuid,
            cuid.isEmpty() ? "" : "_" + cuid,
            slots,
            functions,
            counters,
            nameBytes(names.toString()),
            records);
  }

  /** The length as a LEB128, a 0 for "not compressed", then the text. */
  private static String nameBytes(String text) {
    StringJoiner bytes = new StringJoiner(",");
    for (int length = text.length(); length > 0; length >>= 7) {
      bytes.add(Integer.toString((length & 0x7f) | (length > 0x7f ? 0x80 : 0)));
    }
    bytes.add("0");
    text.chars().forEach(character -> bytes.add(Integer.toString(character)));
    return bytes.toString();
  }

  private static long nameRef(String name) {
    try {
      byte[] digest = MessageDigest.getInstance("MD5").digest(name.getBytes(UTF_8));
      return ByteBuffer.wrap(digest).order(ByteOrder.LITTLE_ENDIAN).getLong();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
