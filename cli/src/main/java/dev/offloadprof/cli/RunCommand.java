package dev.offloadprof.cli;

import dev.offloadprof.ProfilerOptions;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "run",
    modelTransformer = RunCommand.StopAtApplication.class,
    description = "Run a JVM application under the profiler.",
    customSynopsis = "offloadprof run [OPTIONS] [--] COMMAND...",
    footer = {
      "  offloadprof run -- java -jar app.jar",
      "  offloadprof run --file profiles/app-%%m.profraw --interval 30s -- java -jar service.jar",
      "  offloadprof run -O shard-memory=16m -- ./start-app.sh",
      "",
      "A command other than java gets the agent through JAVA_TOOL_OPTIONS, and so does every JVM",
      "that it starts. Signals and the exit code pass through."
    })
final class RunCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Option(
      names = "--file",
      paramLabel = "PATTERN",
      description = "The profile's name, as in LLVM_PROFILE_FILE.")
  private @Nullable String file;

  @Option(
      names = "--interval",
      paramLabel = "TIME",
      description = "Dump this often: 500ms, 30s, 5m.")
  private @Nullable String interval;

  @Option(
      names = {"-O", "--option"},
      paramLabel = "NAME=VALUE",
      description = "Any option of the agent.")
  private final Map<String, String> others = new LinkedHashMap<>();

  @Parameters(arity = "1..*", paramLabel = "COMMAND", description = "The application.")
  private final List<String> application = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (file != null) {
      others.put("file", file);
    }
    if (interval != null) {
      others.put("interval", interval);
    }
    Path scratch = Files.createTempFile("offloadprof-run", ".txt");
    try {
      Path list = Path.of(others.computeIfAbsent("file-list", _ -> scratch.toString()));
      int listedBefore = listed(list).size();
      Process process = start(agentFlags());
      Signals.forwardTo(process);
      int exitCode = process.waitFor();
      List<String> profiles = listed(list);
      new Terminal(command.commandLine())
          .note(summary(profiles.stream().skip(listedBefore).distinct().map(Path::of).toList()));
      return exitCode;
    } finally {
      Files.deleteIfExists(scratch);
    }
  }

  private List<String> agentFlags() throws IOException {
    ProfilerOptions options = ProfilerOptions.defaults();
    try {
      for (Map.Entry<String, String> option : others.entrySet()) {
        options = options.with(option.getKey(), option.getValue());
      }
    } catch (IllegalArgumentException e) {
      throw new ParameterException(command.commandLine(), e.getMessage(), e);
    }
    return List.of("--enable-native-access=ALL-UNNAMED", "-javaagent:" + ownJar() + "=" + options);
  }

  private static Path ownJar() throws IOException {
    try {
      Path jar =
          Path.of(RunCommand.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      if (jar.toString().contains("=")) {
        throw new IOException(jar + ": java cannot take an agent whose path has '='; move the jar");
      }
      return jar;
    } catch (URISyntaxException e) {
      throw new IOException("cannot tell where offloadprof.jar is", e);
    }
  }

  private Process start(List<String> flags) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(application)).inheritIO();
    if (Path.of(application.getFirst()).endsWith("java")) {
      builder.command().addAll(1, flags);
    } else {
      String quoted = flags.stream().map(RunCommand::quote).collect(Collectors.joining(" "));
      builder
          .environment()
          .merge("JAVA_TOOL_OPTIONS", quoted, (theirs, ours) -> theirs + " " + ours);
    }
    return builder.start();
  }

  /** The JVM knows both kinds of quotation mark there, and no escapes. */
  private static String quote(String word) {
    return "'" + word.replace("'", "'\"'\"'") + "'";
  }

  private static List<String> listed(Path list) throws IOException {
    return Files.exists(list) ? Files.readAllLines(list) : List.of();
  }

  private static String summary(List<Path> profiles) {
    if (profiles.isEmpty()) {
      return "offloadprof: no profile was written; 'offloadprof doctor CODE_OBJECT' looks for the cause";
    }
    if (profiles.size() == 1) {
      return "offloadprof: wrote " + profiles.getFirst();
    }
    return "offloadprof: wrote %d profiles in %s"
        .formatted(
            profiles.size(),
            profiles.stream()
                .map(profile -> String.valueOf(profile.getParent()))
                .distinct()
                .collect(Collectors.joining(", ")));
  }

  /** What follows the application's name is its own, also where we have an option of that name. */
  static final class StopAtApplication implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec spec) {
      spec.parser().stopAtPositional(true);
      return spec;
    }
  }
}
