package dev.offloadprof.compiler.internal;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps counters from taking registers that a launch needs on NVIDIA. How many the plain kernel has
 * is decided only in the driver, so the limits are those under which every launch fits. AMD's
 * compiler allows for the largest workgroup by itself.
 */
public final class RegisterLimits {
  /** A limit of 64 registers would do too, but the assembler then takes more than it needs. */
  private static final String FOR_ANY_WORKGROUP = " \"nvvm.maxntid\"=\"1024\"";

  /** All the workgroups of a cooperative launch must be on the GPU at once. */
  private static final String FOR_FULL_OCCUPANCY = " \"nvvm.maxnreg\"=\"32\"";

  private static final Pattern GROUP = Pattern.compile("attributes (#\\d+) = (.*)");
  private static final Pattern KERNEL =
      Pattern.compile("define [^@]*\\bptx_kernel .*\\).* (#\\d+) ");

  private RegisterLimits() {}

  public static void apply(IrModule module) {
    Map<String, String> groups = new HashMap<>();
    module.lines().stream()
        .map(GROUP::matcher)
        .filter(Matcher::matches)
        .forEach(group -> groups.put(group.group(1), group.group(2)));
    // A grid's barrier is found through these special registers.
    Calls.Effect syncsGrid = new Calls.Effect(module, line -> line.contains("envreg"));
    module
        .functions()
        .replaceAll(function -> limited(function, groups, function.lines().anyMatch(syncsGrid)));
  }

  private static IrFunction limited(
      IrFunction function, Map<String, String> groups, boolean isCooperative) {
    Matcher kernel = KERNEL.matcher(function.header());
    if (!kernel.lookingAt()) {
      return function;
    }
    String attributes = groups.getOrDefault(kernel.group(1), "");
    boolean hasBounds = attributes.contains("nvvm.maxntid") || attributes.contains("nvvm.reqntid");
    if (attributes.contains("nvvm.maxnreg") || (hasBounds && !isCooperative)) {
      return function;
    }
    String limit = isCooperative ? FOR_FULL_OCCUPANCY : FOR_ANY_WORKGROUP;
    return new IrFunction(
        new StringBuilder(function.header()).insert(kernel.end(1), limit).toString(),
        function.blocks());
  }
}
