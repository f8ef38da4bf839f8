package dev.offloadprof.cli.wrap.clang;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What {@code clang -###} prints.
 *
 * @param otherLines the version, the driver's warnings and errors, and whatever else is no job
 */
record Listing(List<Job> jobs, List<String> otherLines) {
  private static final Pattern COLOUR = Pattern.compile("\u001b\\[[\\d;]*m");
  private static final Pattern DIAGNOSTIC =
      Pattern.compile("([^ :]+: )?(warning|note|remark|(fatal )?error): .*");

  private static final String SCRIPT_START = "#       HIP Object Generator";

  /** A job is a line of quoted words. A word may hold line ends, and escapes with a backslash. */
  static Listing parse(String text) {
    Listing listing = new Listing(new ArrayList<>(), new ArrayList<>());
    for (int at = 0; at < text.length(); at++) {
      List<String> words = new ArrayList<>();
      while (text.startsWith(" \"", at)) {
        StringBuilder word = new StringBuilder();
        for (at += 2; at + 1 < text.length() && text.charAt(at) != '"'; at++) {
          word.append(text.charAt(text.charAt(at) == '\\' ? ++at : at));
        }
        words.add(word.toString());
        at++;
      }
      int end = text.indexOf('\n', at) < 0 ? text.length() : text.indexOf('\n', at);
      if (words.isEmpty()) {
        listing.otherLines.add(text.substring(at, end));
      } else {
        listing.jobs.add(new Job(words));
      }
      at = end;
    }
    return listing;
  }

  List<String> diagnostics() {
    return otherLines.stream().filter(line -> DIAGNOSTIC.matcher(plain(line)).matches()).toList();
  }

  /** With {@code -###}, an older clang succeeds in spite of them. */
  boolean hasErrors() {
    return diagnostics().stream().anyMatch(line -> plain(line).matches("(\\S+: )?(fatal )?error: .*"));
  }

  /** The assembly that {@code -fhip-dump-offload-linker-script} prints. */
  String linkerScript() {
    List<String> script =
        otherLines.stream()
            .dropWhile(line -> !line.endsWith(SCRIPT_START))
            .map(Listing::plain)
            .filter(line -> line.matches("#.*|  \\..*|\\S+:"))
            .toList();
    return String.join("\n", script) + "\n";
  }

  private static String plain(String line) {
    return COLOUR.matcher(line).replaceAll("");
  }
}
