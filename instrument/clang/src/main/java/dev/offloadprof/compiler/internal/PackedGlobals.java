package dev.offloadprof.compiler.internal;

import static java.util.stream.Collectors.joining;

import dev.offloadprof.compiler.internal.ir.Entity;
import dev.offloadprof.compiler.internal.ir.Entity.Kind;
import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.compiler.internal.ir.Phrase;
import dev.offloadprof.compiler.internal.ir.Token;
import dev.offloadprof.format.internal.RawLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * Joins the profile variables of an nvptx module into one of each kind. NVIDIA's assembler takes
 * time for each kernel times each global, and clang makes four or five globals for a function.
 *
 * <p>The counters, uniform counters and bitmaps are in the order of the records, with no gaps.
 */
public final class PackedGlobals {
  private static final String PREFIX = "__offloadprof_packed_";
  private static final String RECORD = "__profd_";

  private final IrModule module;
  private final String id;
  private final Map<String, Entity> globals = new TreeMap<>();

  /** What stands for each old symbol from now on. */
  private final Map<String, String> addresses = new HashMap<>();

  private final StringBuilder definitions = new StringBuilder();

  private PackedGlobals(IrModule module) {
    this.module = module;
    this.id = UnitSymbols.id(module);
    module.all(Kind.GLOBAL).forEach(global -> globals.put(global.name(), global));
  }

  /** Takes a whole module: a linker could no longer merge an inline function's variables. */
  public static void apply(IrModule module) {
    Registration.remove(module);
    new PackedGlobals(module).pack();
  }

  private void pack() {
    List<Entity> records = startingWith(RECORD);
    List<Entity> uniform = partsOf(records, "__llvm_prf_unifcnt_");
    List<Entity> counters = partsOf(records, "__profc_");
    // Byte coverage and the records of an older clang stay as they are.
    boolean countsInWords =
        counters.stream().allMatch(each -> definitionOf(each).get(0).inner().has("i64"));
    if (records.isEmpty() || uniform.size() != records.size() || !countsInWords) {
      return;
    }
    joinRecords(records);
    joinArrays("counters_", counters, Long.BYTES);
    joinArrays("uniform_", uniform, Long.BYTES);
    joinArrays("bitmaps_", partsOf(records, "__profbm_"), 1);
    joinCoverage(startingWith("__covrec_"));

    module.entities().removeIf(each -> addresses.containsKey(each.symbol().text()));
    for (String list : List.of("llvm.used", "llvm.compiler.used")) {
      GlobalList.removeFrom(
          module, list, entry -> entry.contains(token -> addresses.containsKey(token.text())));
    }
    module.entities().stream()
        .flatMap(Entity::lines)
        .forEach(line -> line.replace(token -> addresses.getOrDefault(token.text(), token.text())));
    module.addMissing(definitions.toString());
  }

  private List<Entity> startingWith(String prefix) {
    return globals.values().stream().filter(global -> global.name().startsWith(prefix)).toList();
  }

  private List<Entity> partsOf(List<Entity> records, String prefix) {
    return records.stream()
        .map(record -> globals.get(prefix + record.name().substring(RECORD.length())))
        .filter(Objects::nonNull)
        .toList();
  }

  private void joinRecords(List<Entity> records) {
    String name = PREFIX + "records_" + id;
    List<String> values = new ArrayList<>();
    for (Entity record : records) {
      place(record, name, (long) values.size() * RawLayout.V11.recordSize());
      values.add(definitionOf(record).get(0) + " " + withoutPointers(definitionOf(record).last()));
    }
    String type = "[" + records.size() + " x " + definitionOf(records.get(0)).get(0) + "]";
    define(name, records, type + " [" + String.join(", ", values) + "]");
  }

  private void joinArrays(String kind, List<Entity> arrays, int elementBytes) {
    long size = 0;
    for (Entity array : arrays) {
      place(array, PREFIX + kind + id, size);
      size += elementBytes * Long.parseLong(definitionOf(array).get(0).inner().get(0).text());
    }
    // A byte is set by an atomic on its whole word, which must lie within the variable.
    define(
        PREFIX + kind + id,
        arrays,
        "[" + (size + Long.BYTES - 1) / Long.BYTES + " x i64] zeroinitializer");
  }

  /** No code reads these. An empty array of words aligns the packed structure that follows it. */
  private void joinCoverage(List<Entity> records) {
    StringJoiner types = new StringJoiner(", ", "{ ", " }");
    StringJoiner values = new StringJoiner(", ", "{ ", " }");
    for (Entity record : records) {
      addresses.put(record.symbol().text(), "null");
      types.add("[0 x i64], " + definitionOf(record).get(0));
      values.add("[0 x i64] zeroinitializer, " + definitionOf(record));
    }
    define("__covrec_" + id, records, types + " " + values);
  }

  private void place(Entity part, String whole, long offset) {
    addresses.put(
        part.symbol().text(),
        "getelementptr (i8, ptr " + spaceOf(part) + " @" + whole + ", i64 " + offset + ")");
  }

  /** It is weak, so that the optimiser keeps it. */
  private void define(String name, List<Entity> parts, String definition) {
    if (!parts.isEmpty()) {
      definitions.append(
          "@%s = weak protected %s global %s, align 8\n"
              .formatted(name, spaceOf(parts.get(0)), definition));
    }
  }

  private static Token spaceOf(Entity global) {
    return global.find(token -> token.is("addrspace"));
  }

  /** Its type and its value. */
  private static Phrase definitionOf(Entity global) {
    return global.from("global", "constant").skip(1).before(",");
  }

  /** The host goes by the order, and each pointer would be a relocation for the driver. */
  private static String withoutPointers(Token record) {
    return record.inner().split().stream()
        .map(
            field ->
                field.contains(Token::isGlobal)
                    ? typeOf(field) + " zeroinitializer"
                    : field.toString())
        .collect(joining(", ", "{ ", " }"));
  }

  private static String typeOf(Phrase field) {
    return field.get(0) + (field.get(1).is("addrspace") ? " " + field.get(1) : "");
  }
}
