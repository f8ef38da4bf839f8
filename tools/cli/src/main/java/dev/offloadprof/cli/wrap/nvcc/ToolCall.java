package dev.offloadprof.cli.wrap.nvcc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A command that nvcc has given to one of its tools, as the stand-in script noted it. */
record ToolCall(List<String> words) {
  static ToolCall read(Path file) throws IOException {
    List<String> parts = List.of(new String(Files.readAllBytes(file), UTF_8).split("\0", -1));
    return new ToolCall(parts.subList(0, parts.size() - 1));
  }

  static List<ToolCall> readAll(Path folder, String tool) throws IOException {
    List<ToolCall> calls = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, tool + ".*")) {
      for (Path file : files) {
        calls.add(read(file));
      }
    }
    return calls;
  }

  boolean has(String word) {
    return words.contains(word);
  }

  /** Whether it reads or writes the file. */
  boolean names(String file) {
    return words.stream().anyMatch(word -> word.equals(file) || word.endsWith(",file=" + file));
  }

  Optional<String> valueOf(String option) {
    int at = words.lastIndexOf(option);
    return at < 0 || at + 1 == words.size() ? Optional.empty() : Optional.of(words.get(at + 1));
  }

  /** With another value for the option, if it has that option. */
  ToolCall withValue(String option, Path value) {
    return valueOf(option).map(old -> replacing(old, value.toString())).orElse(this);
  }

  ToolCall replacing(String old, String replacement) {
    return new ToolCall(words.stream().map(word -> word.equals(old) ? replacement : word).toList());
  }

  ToolCall without(String regex) {
    return new ToolCall(words.stream().filter(word -> !word.matches(regex)).toList());
  }

  ToolCall plus(String... more) {
    List<String> longer = new ArrayList<>(words);
    longer.addAll(List.of(more));
    return new ToolCall(longer);
  }
}
