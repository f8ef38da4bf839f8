package dev.offloadprof.cli.wrap.nvcc;

import dev.offloadprof.cli.wrap.Programs;
import dev.offloadprof.codeobject.CodeObjectException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A call of ptxas that has succeeded on the user's PTX, and is repeated on ours. */
final class Assembly {
  /**
   * A separately compiled function gives its registers to every kernel that calls it, and those are
   * not known here. With 32, any launch fits. Only a few instructions cannot do with so few.
   */
  private static final List<Integer> FUNCTION_REGISTERS = List.of(32, 64, 128, 255);

  private static final Pattern USERS_LIMIT = Pattern.compile(" --?maxrregcount[= ](\\d{1,3}) ");

  /** Such as one about spills, which counters may cause. */
  private static final String WARNINGS_AS_ERRORS = "--warning-as-error|-Werror";

  private final ToolCall ptxas;
  private final String ptx;
  private final boolean isRelocatable;
  private final Programs programs;

  Assembly(ToolCall ptxas, String ptx, boolean isRelocatable, Programs programs) {
    this.ptxas = ptxas;
    this.ptx = ptx;
    this.isRelocatable = isRelocatable;
    this.programs = programs;
  }

  /** Empty if the call only checked the PTX. */
  Optional<String> cubin() {
    return ptxas.valueOf("-o");
  }

  /** What each function has without counters, as far as ptxas can tell. */
  Map<String, Integer> registers() throws IOException {
    if (cubin().isPresent()) {
      return original().registers();
    }
    Path output = programs.folder().resolve("original.cubin");
    List<String> words =
        ptxas.plus("-o", output.toString()).words().stream()
            .map(word -> word.replaceFirst("^-arch=compute_", "-arch=sm_"))
            .toList();
    return programs.capture(words).succeeded()
        ? new CubinAttributes(Files.readAllBytes(output)).registers()
        : Map.of();
  }

  /** The cubin of other PTX. */
  byte[] repeatWith(byte[] counting) throws IOException {
    Path input = Files.write(programs.folder().resolve("counting.ptx"), counting);
    Path output = programs.folder().resolve("counting.cubin");
    ToolCall again =
        ptxas.without(WARNINGS_AS_ERRORS).replacing(ptx, input.toString()).withValue("-o", output);
    String log = "";
    for (ToolCall attempt : isRelocatable ? withLimits(again) : List.of(again)) {
      Programs.Result result = programs.capture(attempt.words());
      if (result.succeeded()) {
        byte[] cubin = Files.readAllBytes(output);
        // nvlink would refuse a kernel that calls a library's function with more than our limit.
        return isRelocatable ? new CubinAttributes(cubin).withLimitsOf(original()) : cubin;
      }
      log = result.text().strip();
    }
    throw new CodeObjectException("ptxas refuses them with counters:\n" + log);
  }

  /** Of several limits, ptxas takes the last. A kernel's own comes before them all. */
  private static List<ToolCall> withLimits(ToolCall call) {
    Matcher users = USERS_LIMIT.matcher(String.join(" ", call.words()) + " ");
    int most = users.find() ? Integer.parseInt(users.group(1)) : 0;
    return FUNCTION_REGISTERS.stream()
        .map(limit -> most > 0 ? Math.min(limit, most) : limit)
        .distinct()
        .map(limit -> call.plus("-maxrregcount=" + limit))
        .toList();
  }

  private CubinAttributes original() throws IOException {
    return new CubinAttributes(Files.readAllBytes(Path.of(cubin().orElseThrow())));
  }
}
