package dev.offloadprof.cli;

import dev.offloadprof.format.merge.MergedProfile;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "show",
    description = "Print the counts, and the hottest and the most divergent functions.",
    footer = {
      "  offloadprof show profiles/",
      "  offloadprof show --function collatz kernels.profdata",
      "  offloadprof show --json profiles/ | jq '.profiles[].hottest'"
    })
final class ShowCommand implements Callable<Integer> {
  /** One kind of profile, and those of its functions that were asked for. */
  record Shown(MergedProfile profile, List<ShownFunction> functions) {
    static Shown of(MergedProfile profile, String filter) {
      return new Shown(
          profile,
          profile.sourceFunctions().stream()
              .map(ShownFunction::of)
              .filter(
                  each -> each.name().contains(filter) || each.profile().name().contains(filter))
              .toList());
    }
  }

  @Spec private CommandSpec command;

  @Option(
      names = "--function",
      paramLabel = "TEXT",
      description = "Only the functions whose name or symbol holds TEXT.")
  private String filter = "";

  @Option(
      names = {"--top", "--topn"},
      paramLabel = "N",
      description = "The length of each ranking (default: ${DEFAULT-VALUE}).")
  private int top = 10;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Mixin private ProfileInputs inputs;

  @Override
  public Integer call() throws IOException {
    if (top < 0) {
      throw new ParameterException(command.commandLine(), "--top must be 0 or more");
    }
    List<Shown> kinds = inputs.readByKind().stream().map(kind -> Shown.of(kind, filter)).toList();
    if (!filter.isEmpty() && kinds.stream().allMatch(kind -> kind.functions.isEmpty())) {
      new Terminal(command.commandLine()).warn("no function's name holds '" + filter + "'");
    }
    PrintWriter out = command.commandLine().getOut();
    if (json) {
      out.println(ShowJson.of(kinds, top));
    } else {
      new ShowText(out, top).print(kinds);
    }
    return 0;
  }
}
