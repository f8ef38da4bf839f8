package dev.offloadprof.mock.internal;

import dev.offloadprof.mock.internal.IrText.Signature;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Translates the units of a device program, and generates its {@code struct host_copy}. */
public final class HostProgram {
  /** As in lanes.c. */
  private static final long GLOBAL_TAG = 1L << 62;

  private static final Pattern PROFILE_DATA =
      Pattern.compile("@\"?(__prof[a-z]+_|__llvm_prf_|__llvm_profile_|__offloadprof_|__covrec_)");
  private static final Pattern GLOBAL =
      Pattern.compile("(" + IrText.SYMBOL + ") = ([^\"]*?)\\b(global|constant) ");

  private final Map<String, Integer> deviceGlobals = new LinkedHashMap<>();
  private final Set<String> functions = new HashSet<>();
  private final Map<String, String> kernels = new HashMap<>();

  private HostProgram() {}

  /** Returns modules for the host, to be linked together. */
  public static List<String> translate(List<String> units) {
    HostProgram program = new HostProgram();
    units.forEach(unit -> unit.lines().forEach(program::survey));
    List<String> modules = new ArrayList<>();
    units.forEach(unit -> modules.add(new HostUnit(program).translate(unit)));
    modules.add(program.tables());
    return modules;
  }

  private void survey(String line) {
    Matcher global = GLOBAL.matcher(line);
    if (line.startsWith("define ")) {
      functions.add(Signature.of(line).symbol());
    } else if (global.lookingAt() && livesOnDevice(line, global.group(2), global.group(3))) {
      deviceGlobals.putIfAbsent(global.group(1), deviceGlobals.size());
    }
  }

  /** The others are what only kernels see: literals, virtual tables, locals and shared memory. */
  private static boolean livesOnDevice(String line, String qualifiers, String kind) {
    return PROFILE_DATA.matcher(line).lookingAt()
        || qualifiers.contains("externally_initialized")
        || (kind.equals("global")
            && !qualifiers.matches(".*(internal|private|appending|addrspace\\(3\\)).*"));
  }

  /** The constant that stands for a global in device memory; null for any other symbol. */
  @Nullable String addressOf(String symbol) {
    Integer index = deviceGlobals.get(symbol);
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
    deviceGlobals.forEach(
        (symbol, index) -> module.append(nameConstant("@name." + index, "private", symbol)));
    return module
        + """
        @kernels = private constant [%1$d x { ptr, ptr, i64, ptr }] [%2$s]
        @names = private constant [%3$d x ptr] [%4$s]
        @mock_host_copy = constant { i64, ptr, i64, ptr }
            { i64 %1$d, ptr @kernels, i64 %3$d, ptr @names }
        """
            .formatted(
                kernels.size(),
                String.join(", ", kernels.values()),
                deviceGlobals.size(),
                deviceGlobals.values().stream()
                    .map(index -> "ptr @name." + index)
                    .collect(Collectors.joining(", ")));
  }

  /** Defines a C string that holds a symbol's name. */
  static String nameConstant(String constant, String linkage, String symbol) {
    String name = IrText.bareName(symbol);
    int size = name.replaceAll("\\\\(\\\\|\\p{XDigit}{2})", "?").length() + 1;
    return "%s = %s constant [%d x i8] c\"%s\\00\"\n".formatted(constant, linkage, size, name);
  }
}
