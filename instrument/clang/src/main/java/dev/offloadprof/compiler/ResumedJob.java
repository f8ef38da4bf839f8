package dev.offloadprof.compiler;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The rest of a compilation that was stopped after clang's front end. */
final class ResumedJob {
  private static final Pattern WORD = Pattern.compile("(?s)\"((?:[^\"\\\\]++|\\\\.)*+)\"");

  /** A job ends with {@code -x TYPE FILE}. */
  private static final int INPUT_WORDS = 3;

  private ResumedJob() {}

  /**
   * The arguments that take the IR to where the driver's command would have taken the source. The
   * driver reads no IR for a GPU that it offloads to, so they are for the compiler proper.
   */
  static List<String> of(Clang clang, List<Object> command, Path ir) throws IOException {
    String plan = clang.output("-###", command);
    int job = plan.lastIndexOf(" \"-cc1\" ");
    if (job < 0) {
      throw new CompileException(clang.executable() + " does not tell how it compiles:\n" + plan);
    }
    List<String> planned =
        WORD.matcher(plan.substring(job))
            .results()
            .map(word -> word.group(1).replaceAll("\\\\(.)", "$1"))
            .toList();
    List<String> words = new ArrayList<>();
    for (int i = 0; i < planned.size() - INPUT_WORDS; i++) {
      if (planned.get(i).matches("-mlink-(builtin-bitcode|bitcode-file)")) {
        i++; // The front end has linked this library in.
      } else {
        words.add(planned.get(i));
      }
    }
    words.addAll(List.of("-x", "ir", ir.toString()));
    return words;
  }
}
