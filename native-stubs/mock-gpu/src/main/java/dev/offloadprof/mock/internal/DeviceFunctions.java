package dev.offloadprof.mock.internal;

import dev.offloadprof.compiler.internal.ir.Token;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Bodies for the functions that device code calls and only a GPU has. They call lanes.c. */
final class DeviceFunctions {
  static final String DECLARATIONS =
      """
      declare ptr @mock_lane_access(ptr, i64)
      declare void @mock_lane_count(ptr, ptr, i64)
      declare i32 @mock_lane_is_sampled(i32)
      declare i32 @mock_lane_item(i32)
      declare i32 @mock_lane_workgroup(i32)
      declare i32 @mock_lane_block_size(i32)
      declare i32 @mock_lane_grid_size(i32)
      declare i32 @mock_lane_wave_size()
      declare ptr @mock_lane_implicit_arguments()
      declare ptr @mock_lane_dispatch_packet()
      declare void @mock_lane_trap()
      declare void @mock_lane_unsupported(ptr)
      """;

  private static final Pattern PER_AXIS =
      Pattern.compile("@llvm\\.(?:amdgcn|nvvm\\.read\\.ptx\\.sreg)\\.([a-z.]+)\\.([xyz])");
  private static final Map<String, String> AXIS_QUERIES =
      Map.of(
          "workitem.id", "item",
          "tid", "item",
          "workgroup.id", "workgroup",
          "ctaid", "workgroup",
          "ntid", "block_size",
          "nctaid", "grid_size");

  private DeviceFunctions() {}

  /** Whether the host cannot compile this intrinsic, or would kill the process in it. */
  static boolean isDeviceIntrinsic(String symbol) {
    return symbol.startsWith("@llvm.amdgcn.")
        || symbol.startsWith("@llvm.nvvm.")
        || symbol.equals("@llvm.trap");
  }

  /** Whether the mock's version replaces one that the IR defines. */
  static boolean isCountingRuntime(String symbol) {
    return symbol.equals("@__llvm_profile_instrument_gpu")
        || symbol.equals("@__llvm_profile_sampling_gpu");
  }

  /** Only LLVM may define a name that starts with "llvm.". */
  static String hostName(String symbol) {
    return isDeviceIntrinsic(symbol) ? "@mock." + symbol.substring(1) : symbol;
  }

  static String define(Token function) {
    String symbol = function.text();
    Matcher axis = PER_AXIS.matcher(symbol);
    if (axis.matches() && AXIS_QUERIES.containsKey(axis.group(1))) {
      String query = AXIS_QUERIES.get(axis.group(1)) + "(i32 " + "xyz".indexOf(axis.group(2)) + ")";
      return forward(symbol, "i32", "", query);
    }
    return switch (symbol) {
      case "@__llvm_profile_instrument_gpu" ->
          forward(symbol, "void", "ptr %c, ptr %u, i64 %s", "count(ptr %c, ptr %u, i64 %s)");
      case "@__llvm_profile_sampling_gpu" -> forward(symbol, "i32", "i32 %n", "is_sampled(i32 %n)");
      case "@llvm.amdgcn.implicitarg.ptr" -> forward(symbol, "ptr", "", "implicit_arguments()");
      case "@llvm.amdgcn.dispatch.ptr" -> forward(symbol, "ptr", "", "dispatch_packet()");
      case "@llvm.amdgcn.wavefrontsize", "@llvm.nvvm.read.ptx.sreg.warpsize" ->
          forward(symbol, "i32", "", "wave_size()");
      case "@llvm.trap" -> forward(symbol, "void", "", "trap()");
      default -> unsupported(function);
    };
  }

  private static String forward(String symbol, String type, String parameters, String call) {
    String body =
        type.equals("void")
            ? "call void @mock_lane_" + call + "\n  ret void"
            : "%result = call " + type + " @mock_lane_" + call + "\n  ret " + type + " %result";
    return "define internal %s %s(%s) {\n  %s\n}\n"
        .formatted(type, hostName(symbol), parameters, body);
  }

  /** The launch fails only if a lane gets here. A call need not match the type of its callee. */
  private static String unsupported(Token function) {
    String name = "@\"mock.name." + HostProgram.escape(function.name()) + "\"";
    return HostProgram.nameConstant(name, "private", function.name())
        + forward(function.text(), "void", "", "unsupported(ptr " + name + ")");
  }
}
