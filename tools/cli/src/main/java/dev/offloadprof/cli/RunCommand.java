package dev.offloadprof.cli;

import dev.offloadprof.ProfilerOptions;
import dev.offloadprof.format.internal.shared.FileErrors;
import java.io.Closeable;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BinaryOperator;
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
    description = "Run an application under the profiler.",
    customSynopsis = "offloadprof run [OPTIONS] [--] COMMAND...",
    footer = {
      "  offloadprof run --instrument --report report -- java -jar app.jar",
      "  offloadprof run --instrument=coverage --report report -- java -jar app.jar",
      "  offloadprof run --file profiles/app-%%m.profraw --interval 30s -- java -jar service.jar",
      "  offloadprof run --native --report report -- ./kernel-tests",
      "  offloadprof run -O shard-memory=16m -- ./start-app.sh",
      "",
      "A command other than java gets the agent through JAVA_TOOL_OPTIONS, and so does every JVM",
      "that it starts. Signals and the exit code pass through, but a run that lost counts fails."
    })
final class RunCommand implements Callable<Integer> {
  /** The values of the option {@code instrument}. */
  enum Instrumenting {
    OFF,
    PROFILE,
    COVERAGE
  }

  /** Without the first, a Java that is too old for the second would not start. */
  private static final List<String> NATIVE_ACCESS =
      List.of("-XX:+IgnoreUnrecognizedVMOptions", "--enable-native-access=ALL-UNNAMED");

  @Spec private CommandSpec command;

  @Option(
      names = "--instrument",
      arity = "0..1",
      fallbackValue = "profile",
      paramLabel = "profile|coverage",
      description = "Add counters to CUDA and hiprtc code as it is loaded (default: profile).")
  private @Nullable Instrumenting instrument;

  @Option(
      names = "--native",
      description = "COMMAND is a C or C++ program, which gets a JVM for the profiler.")
  private boolean isNative;

  @Option(
      names = "--report",
      paramLabel = "FOLDER",
      description = "Write a report there afterwards. Without --file, the profiles go there too.")
  private @Nullable Path report;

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
    if (instrument != null) {
      others.put("instrument", instrument.name().toLowerCase(Locale.ROOT));
    }
    agentFlag(); // A bad option must be refused before the last run's profiles are removed.
    if (report != null && Files.exists(report) && !Files.isDirectory(report)) {
      throw new IOException(report + ": is a file, but a report needs a folder");
    } else if (report != null
        && !others.containsKey("file")
        && System.getenv().getOrDefault("LLVM_PROFILE_FILE", "").isEmpty()) {
      others.put("file", RunProfiles.prepare(report));
    }

    try (AgentList profiles = new AgentList("file-list");
        AgentList status = new AgentList("status-file");
        HostedJvm hosted = isNative ? new HostedJvm(nativeFolder()) : null) {
      Process process = start(agentFlag(), hosted);
      Signals.forwardTo(process);
      int exitCode = process.waitFor();
      RunOutcome outcome = RunOutcome.of(profiles.newLines(), status.newLines());
      boolean succeeded = finish(outcome);
      outcome.losses().forEach(new Terminal(command.commandLine())::error);
      succeeded &= outcome.losses().isEmpty();
      return exitCode == 0 && !succeeded ? Main.BAD_INPUT : exitCode;
    }
  }

  /** Returns false if a report was asked for, and there is none. */
  private boolean finish(RunOutcome outcome) {
    Terminal terminal = new Terminal(command.commandLine());
    try {
      if (report != null && !outcome.profiles().isEmpty()) {
        outcome.report(report, terminal);
        return true;
      }
    } catch (IOException e) {
      terminal.error(FileErrors.describe(e));
    }
    terminal.note(
        "offloadprof: "
            + outcome.describe(!others.getOrDefault("instrument", "off").equals("off")));
    return report == null;
  }

  /** A file that the agents append lines to: the one that its option names, or a temporary one. */
  private final class AgentList implements Closeable {
    private final Path scratch = Files.createTempFile("offloadprof-run", ".txt");
    private final Path list;
    private final int linesBefore;

    AgentList(String option) throws IOException {
      list = Path.of(others.computeIfAbsent(option, absent -> scratch.toString()));
      linesBefore = lines().size();
    }

    List<String> newLines() throws IOException {
      return lines().stream().skip(linesBefore).toList();
    }

    private List<String> lines() throws IOException {
      return Files.exists(list) ? Files.readAllLines(list) : List.of();
    }

    @Override
    public void close() throws IOException {
      Files.deleteIfExists(scratch);
    }
  }

  private String agentFlag() throws IOException {
    ProfilerOptions options = ProfilerOptions.defaults();
    try {
      for (Map.Entry<String, String> option : others.entrySet()) {
        options = options.with(option.getKey(), option.getValue());
      }
    } catch (IllegalArgumentException e) {
      throw new ParameterException(command.commandLine(), e.getMessage(), e);
    }
    return "-javaagent:" + ownJar() + "=" + options;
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

  private Path nativeFolder() {
    return Path.of(others.getOrDefault("native-dir", System.getProperty("java.io.tmpdir", "/tmp")));
  }

  private Process start(String agent, @Nullable HostedJvm hosted) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(application)).inheritIO();
    // Its JVMs add to the profiles that were written since then, and replace older ones.
    builder
        .environment()
        .putIfAbsent("OFFLOADPROF_RUN_START", Long.toString(System.currentTimeMillis()));
    if (hosted != null) {
      hosted.addTo(builder.environment(), List.of(NATIVE_ACCESS.get(1), agent));
    } else if (Path.of(application.get(0)).endsWith("java")) {
      builder.command().add(1, agent);
      builder.command().addAll(1, NATIVE_ACCESS);
    } else {
      BinaryOperator<String> append = (theirs, ours) -> theirs + " " + ours;
      builder.environment().merge("JAVA_TOOL_OPTIONS", quote(agent), append);
      // Java 8 would refuse these in the other variable, and does not read this one.
      builder.environment().merge("JDK_JAVA_OPTIONS", String.join(" ", NATIVE_ACCESS), append);
    }
    return builder.start();
  }

  /** The JVM knows both kinds of quotation mark there, and no escapes. */
  private static String quote(String word) {
    return "'" + word.replace("'", "'\"'\"'") + "'";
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
