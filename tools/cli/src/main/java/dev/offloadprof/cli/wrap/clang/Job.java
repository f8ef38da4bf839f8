package dev.offloadprof.cli.wrap.clang;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One command of the driver's plan. That of the compiler proper ends with {@code -x TYPE FILE}. */
record Job(List<String> words) {
  /** The flags that choose a kind of code to write. */
  static final Set<String> ACTIONS = Set.of("-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc");

  private static final int INPUT_WORDS = 3;

  /** Whether it reads HIP or CUDA source, for the host or a device. */
  boolean readsSource() {
    return words.size() > INPUT_WORDS + 1
        && words.get(1).equals("-cc1")
        && words.get(words.size() - 2).matches("(hip|cuda)(-cpp-output)?");
  }

  boolean compilesDeviceSource() {
    return readsSource() && has("-fcuda-is-device") && words.stream().anyMatch(ACTIONS::contains);
  }

  String programName() {
    return words.get(0).substring(words.get(0).lastIndexOf('/') + 1);
  }

  String input() {
    return words.get(words.size() - 1);
  }

  Optional<String> output() {
    return valueOf("-o")
        .or(() -> valueOf("--output-file"))
        .or(() -> valueOf("--create"))
        .or(() -> startingWith("-output=").map(word -> word.substring("-output=".length())));
  }

  boolean has(String word) {
    return words.contains(word);
  }

  Optional<String> startingWith(String prefix) {
    return words.stream().filter(word -> word.startsWith(prefix)).reduce((first, last) -> last);
  }

  Optional<String> valueOf(String option) {
    return valuesOf(option).stream().reduce((first, last) -> last);
  }

  List<String> valuesOf(String option) {
    List<String> values = new ArrayList<>();
    for (int i = 1; i < words.size(); i++) {
      if (words.get(i - 1).equals(option)) {
        values.add(words.get(i));
      }
    }
    return values;
  }

  /** Without the flags that match. What goes to LLVM after {@code -mllvm} is no flag. */
  Job without(String regex) {
    List<String> kept = new ArrayList<>();
    for (int i = 0; i < words.size(); i++) {
      if (!words.get(i).matches(regex) || words.get(i - 1).equals("-mllvm")) {
        kept.add(words.get(i));
      }
    }
    return new Job(kept);
  }

  /** Without the options that match, where their values match too. */
  Job withoutPairs(String option, String value) {
    List<String> kept = new ArrayList<>(words);
    for (int i = kept.size() - 2; i > 0; i--) {
      if (kept.get(i).matches(option) && i + 1 < kept.size() && kept.get(i + 1).matches(value)) {
        kept.subList(i, i + 2).clear();
      }
    }
    return new Job(kept);
  }

  /** With more flags for the compiler proper, which come after its others. */
  Job plus(List<String> flags) {
    return inserting(words.size() - INPUT_WORDS, flags);
  }

  Job inserting(int index, List<String> flags) {
    List<String> longer = new ArrayList<>(words);
    longer.addAll(index, flags);
    return new Job(longer);
  }

  Job writing(Path output) {
    return withoutPairs("-o", "(?s).*").plus(List.of("-o", output.toString()));
  }

  Job readingIr(Path ir) {
    List<String> changed = new ArrayList<>(words.subList(0, words.size() - INPUT_WORDS));
    changed.addAll(List.of("-x", "ir", ir.toString()));
    return new Job(changed);
  }

  /** As {@code clang -v} shows it. */
  @Override
  public String toString() {
    StringBuilder line = new StringBuilder();
    for (String word : words) {
      boolean isQuoted = line.isEmpty() || word.matches("(?s).*[ \"\\\\$].*");
      line.append(' ').append(isQuoted ? '"' + word.replaceAll("[\"\\\\$]", "\\\\$0") + '"' : word);
    }
    return line.toString();
  }
}
