package dev.offloadprof.mock.internal;

import dev.offloadprof.compiler.internal.ir.Entity;
import dev.offloadprof.compiler.internal.ir.Entity.Kind;
import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.compiler.internal.ir.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers the variables that the mock keeps: those in device memory, and in shared memory. */
final class Variables {
  /** As in lane_memory.c. */
  private static final long GLOBAL_TAG = 1L << 62;

  private static final long SHARED_TAG = 1L << 61;

  /** All arrays that are declared {@code extern __shared__} start at the same address. */
  private static final int DYNAMIC = 0;

  private static final Pattern PROFILE_DATA =
      Pattern.compile("(__prof[a-z]+_|__llvm_prf_|__llvm_profile_|__offloadprof_|__covrec_)");

  private final Map<String, Integer> onDevice = new LinkedHashMap<>();
  private final Map<IrModule, Map<String, Integer>> sharedByUnit = new HashMap<>();

  /** The definition of each shared variable after the dynamic one. */
  private final List<Entity> fixed = new ArrayList<>();

  Variables(List<IrModule> units) {
    Map<String, Integer> linked = new HashMap<>();
    for (IrModule unit : units) {
      Map<String, Integer> own = new HashMap<>();
      sharedByUnit.put(unit, own);
      for (Entity variable : unit.all(Kind.GLOBAL).toList()) {
        if (isShared(variable) && !variable.has("external")) {
          (variable.has("internal", "private") ? own : linked)
              .computeIfAbsent(variable.name(), name -> addFixed(variable));
        } else if (!isShared(variable) && livesOnDevice(variable)) {
          onDevice.putIfAbsent(variable.name(), onDevice.size());
        }
      }
    }
    sharedByUnit.forEach(
        (unit, own) ->
            unit.all(Kind.GLOBAL)
                .filter(Variables::isShared)
                .map(Entity::name)
                .forEach(name -> own.putIfAbsent(name, linked.getOrDefault(name, DYNAMIC))));
  }

  private int addFixed(Entity variable) {
    fixed.add(variable);
    return fixed.size();
  }

  /** The others are what only kernels see: literals, virtual tables and static locals. */
  private static boolean livesOnDevice(Entity variable) {
    return PROFILE_DATA.matcher(variable.name()).lookingAt()
        || variable.has("externally_initialized")
        || !variable.has("constant", "alias", "internal", "private", "appending");
  }

  private static boolean isShared(Entity variable) {
    return Syntax.isIn(3, variable.before("global", "constant", "alias"));
  }

  /** The number of a variable in device memory; null for any other token. */
  @Nullable Integer indexOnDevice(Token symbol) {
    return symbol.isGlobal() ? onDevice.get(symbol.name()) : null;
  }

  /** The constant that stands for a variable that the mock keeps; any other token's own text. */
  String constant(IrModule unit, Token symbol) {
    Integer global = indexOnDevice(symbol);
    Integer shared =
        symbol.isGlobal() ? sharedByUnit.getOrDefault(unit, Map.of()).get(symbol.name()) : null;
    return shared != null
        ? tagged(SHARED_TAG, shared)
        : global != null ? tagged(GLOBAL_TAG, global) : symbol.text();
  }

  private static String tagged(long tag, long index) {
    return "inttoptr (i64 " + (tag + (index << 32)) + " to ptr)";
  }

  /** Defines the size of a shared variable, in the unit that knows its type. Else it is empty. */
  String defineSize(Entity variable) {
    int index = fixed.indexOf(variable) + 1;
    String type = Syntax.forHost(variable).from("global", "constant").get(1).toString();
    return index == 0 ? "" : "@mock.shared." + index + " = constant " + Syntax.sizeOf(type) + "\n";
  }

  String tables() {
    StringBuilder out = new StringBuilder();
    List<String> names = new ArrayList<>();
    onDevice.forEach(
        (name, index) -> {
          out.append(Syntax.string("@name." + index, "private", name));
          names.add("ptr @name." + index);
        });
    List<String> sizes = new ArrayList<>(List.of("ptr null"));
    for (int index = 1; index <= fixed.size(); index++) {
      out.append("@mock.shared." + index + " = external constant i64\n");
      sizes.add("ptr @mock.shared." + index);
    }
    return out + array("@names", names) + array("@sizes", sizes);
  }

  private static String array(String name, List<String> pointers) {
    return "%s = private constant [%d x ptr] [%s]\n"
        .formatted(name, pointers.size(), String.join(", ", pointers));
  }

  /** The members of {@code struct host_copy} that point to the {@link #tables}. */
  String members() {
    return "i64 %d, ptr @names, i64 %d, ptr @sizes".formatted(onDevice.size(), fixed.size() + 1);
  }
}
