package dev.offloadprof.cli;

import java.util.Map;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Accepts long options with one dash, as in scripts that call {@code llvm-profdata merge -sparse}.
 */
final class LlvmSpellings implements IParameterPreprocessor {
  @Override
  public boolean preprocess(
      Stack<String> arguments,
      CommandSpec command,
      @Nullable ArgSpec option,
      Map<String, Object> info) {
    arguments.replaceAll(
        word ->
            word.startsWith("-") && command.optionsMap().containsKey("-" + word.split("=", 2)[0])
                ? "-" + word
                : word);
    return false;
  }
}
