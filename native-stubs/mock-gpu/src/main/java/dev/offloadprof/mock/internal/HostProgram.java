package dev.offloadprof.mock.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.compiler.internal.ir.Entity;
import dev.offloadprof.compiler.internal.ir.Entity.Kind;
import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.compiler.internal.ir.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Translates the units of a device program, and generates its {@code struct host_copy}. */
public final class HostProgram {
  /** As in lanes.c. */
  private static final long GLOBAL_TAG = 1L << 62;

  private static final Pattern PROFILE_DATA =
      Pattern.compile("(__prof[a-z]+_|__llvm_prf_|__llvm_profile_|__offloadprof_|__covrec_)");

  private final Map<String, Integer> deviceGlobals = new LinkedHashMap<>();
  private final Set<String> functions = new HashSet<>();
  private final Map<String, String> kernels = new HashMap<>();

  private HostProgram() {}

  /** Returns modules for the host, to be linked together. */
  public static List<String> translate(List<String> units) {
    HostProgram program = new HostProgram();
    List<IrModule> parsed = units.stream().map(IrModule::new).toList();
    parsed.forEach(program::survey);
    List<String> modules = new ArrayList<>();
    parsed.forEach(unit -> modules.add(new HostUnit(program).translate(unit)));
    modules.add(program.tables());
    return modules;
  }

  private void survey(IrModule unit) {
    unit.functions().forEach(function -> functions.add(function.symbol().text()));
    unit.all(Kind.GLOBAL)
        .filter(HostProgram::livesOnDevice)
        .forEach(variable -> deviceGlobals.putIfAbsent(variable.name(), deviceGlobals.size()));
  }

  /** The others are what only kernels see: literals, virtual tables, locals and shared memory. */
  private static boolean livesOnDevice(Entity variable) {
    boolean isHidden = variable.has("constant", "alias", "internal", "private", "appending");
    return PROFILE_DATA.matcher(variable.name()).lookingAt()
        || variable.has("externally_initialized")
        || !(isHidden || isShared(variable));
  }

  /** Whether a variable is in a workgroup's shared memory. */
  static boolean isShared(Entity variable) {
    return variable.before("global", "constant").from("addrspace").get(0).inner().has("3");
  }

  /** The constant that stands for a global in device memory; null for any other token. */
  @Nullable String addressOf(Token symbol) {
    Integer index = symbol.isGlobal() ? deviceGlobals.get(symbol.name()) : null;
    return index == null
        ? null
        : "inttoptr (i64 " + (GLOBAL_TAG + (index.longValue() << 32)) + " to ptr)";
  }

  boolean defines(String function) {
    return functions.contains(function);
  }

  /** Returns the prefix for the kernel's generated symbols; null if another unit has the kernel. */
  @Nullable String addKernel(String symbol, int parameterCount) {
    if (kernels.containsKey(symbol)) {
      return null;
    }
    String prefix = "@mock.kernel." + kernels.size();
    kernels.put(
        symbol,
        "{ ptr, ptr, i64, ptr } { ptr %1$s.name, ptr %1$s.run, i64 %2$d, ptr %1$s.parameters }"
            .formatted(prefix, parameterCount));
    return prefix;
  }

  private String tables() {
    StringBuilder module = new StringBuilder();
    for (int i = 0; i < kernels.size(); i++) {
      module.append(
          """
          @mock.kernel.%1$d.name = external constant i8
          @mock.kernel.%1$d.parameters = external constant i8
          declare void @mock.kernel.%1$d.run(ptr)
          """
              .formatted(i));
    }
    StringJoiner names = new StringJoiner(", ");
    for (Map.Entry<String, Integer> global : deviceGlobals.entrySet()) {
      module.append(nameConstant("@name." + global.getValue(), "private", global.getKey()));
      names.add("ptr @name." + global.getValue());
    }
    return module
        + """
        @kernels = private constant [%1$d x { ptr, ptr, i64, ptr }] [%2$s]
        @names = private constant [%3$d x ptr] [%4$s]
        @mock_host_copy = constant { i64, ptr, i64, ptr }
            { i64 %1$d, ptr @kernels, i64 %3$d, ptr @names }
        """
            .formatted(
                kernels.size(), String.join(", ", kernels.values()), deviceGlobals.size(), names);
  }

  /** Defines a C string that holds a symbol's name. */
  static String nameConstant(String constant, String linkage, String name) {
    return "%s = %s constant [%d x i8] c\"%s\\00\"\n"
        .formatted(constant, linkage, name.length() + 1, escape(name));
  }

  /** Spells a name so that it can stand between quotation marks in IR. */
  static String escape(String name) {
    return HexFormat.of().withPrefix("\\").formatHex(name.getBytes(ISO_8859_1));
  }
}
