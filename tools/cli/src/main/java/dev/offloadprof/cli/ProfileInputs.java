package dev.offloadprof.cli;

import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.format.merge.ProfileInput;
import dev.offloadprof.format.merge.ProfileMerger;
import dev.offloadprof.format.merge.ProfileMerger.FailureMode;
import dev.offloadprof.format.merge.SlotFolding;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Stack;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The arguments of each command that reads profiles, spelled as llvm-profdata spells them. */
final class ProfileInputs {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Parameters(
      paramLabel = "IN",
      parameterConsumer = AdjacentPaths.class,
      description = "Raw, indexed or text profiles, or folders of them.")
  private List<Path> paths = new ArrayList<>();

  @Option(
      names = "--weighted-input",
      paramLabel = "WEIGHT,IN",
      description = "An input whose counts are multiplied by WEIGHT.")
  private List<String> weighted = new ArrayList<>();

  @Option(
      names = {"-f", "--input-files"},
      paramLabel = "LIST",
      description = "A file with IN or WEIGHT,IN on each line.")
  private List<Path> lists = new ArrayList<>();

  @Option(
      names = "--failure-mode",
      paramLabel = "any|all|warn",
      description = "Fail if any input is unreadable (default), if all are, or never.")
  private FailureMode failureMode = FailureMode.ANY;

  @Option(
      names = "--wave-size",
      paramLabel = "LANES",
      description = "For slotted profiles without a .unifcnts file (default: ${DEFAULT-VALUE}).")
  private int waveSize = SlotFolding.DEFAULT.waveSize();

  @Option(
      names = "--overflow-slot",
      description = "Leave out the last slot of slotted profiles built in pattern-overflow mode.")
  private boolean overflowSlot;

  @Option(
      names = {"-j", "--num-threads"},
      paramLabel = "N",
      description = "Threads that read the inputs (default: by processors and heap).")
  private int threads;

  /** picocli's own way takes a quarter of a second for a thousand paths. */
  static final class AdjacentPaths implements IParameterConsumer {
    @Override
    public void consumeParameters(Stack<String> arguments, ArgSpec parameter, CommandSpec command) {
      List<Path> paths = parameter.getValue();
      do {
        try {
          paths.add(Path.of(arguments.pop()));
        } catch (InvalidPathException e) {
          throw new ParameterException(command.commandLine(), e.getMessage(), e);
        }
      } while (!arguments.isEmpty() && !arguments.peek().startsWith("-"));
    }
  }

  /** One sum for each kind of profile among the inputs, with wave counts. */
  List<MergedProfile> readByKind() throws IOException {
    try (ProgressBar bar = progress()) {
      return merger(bar).mergeByKind(inputs());
    }
  }

  /** The sum of the inputs, which must be of one kind, for writing to {@code output}. */
  MergedProfile readFor(Path output) throws IOException {
    try (ProgressBar bar = progress()) {
      return merger(bar).withoutWaves().output(output).merge(inputs());
    }
  }

  private ProgressBar progress() {
    return new Terminal(command.commandLine()).progress();
  }

  private ProfileMerger merger(ProgressBar bar) {
    if (waveSize < 1 || threads < 0) {
      throw bad(waveSize < 1 ? "--wave-size must be 1 or more" : "--num-threads must be 0 or more");
    }
    Terminal terminal = new Terminal(command.commandLine());
    return new ProfileMerger(terminal.warningsBeside(bar))
        .failureMode(failureMode)
        .slotFolding(new SlotFolding(waveSize, overflowSlot))
        .threads(threads)
        .progress((done, total) -> bar.update("Reading profiles", done, total));
  }

  private List<ProfileInput> inputs() throws IOException {
    List<ProfileInput> inputs = new ArrayList<>(paths.stream().map(ProfileInput::of).toList());
    for (String text : weighted) {
      try {
        inputs.add(ProfileInput.parseWeighted(text));
      } catch (ProfileFormatException e) {
        throw bad("--weighted-input: " + e.getMessage());
      }
    }
    for (Path list : lists) {
      inputs.addAll(ProfileInput.readList(list));
    }
    if (inputs.isEmpty()) {
      throw bad(
          lists.isEmpty()
              ? "no input: name a profile or a folder of them"
              : lists.get(0) + ": the list names no input");
    }
    return inputs;
  }

  private ParameterException bad(String message) {
    return new ParameterException(command.commandLine(), message);
  }
}
