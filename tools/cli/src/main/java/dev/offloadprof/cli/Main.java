package dev.offloadprof.cli;

import dev.offloadprof.format.internal.shared.FileErrors;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The command line. A command reports bad input by throwing an {@link IOException} whose message
 * names the file and the cause, or a {@link ParameterException}.
 */
@Command(
    name = "offloadprof",
    description = "Coverage and PGO profiles of the GPU kernels that a JVM runs.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    footerHeading = "%nExamples:%n",
    footer = {
      "  offloadprof run --instrument --report report -- java -jar app.jar",
      "  offloadprof compile -o kernels.hsaco --offload-arch=gfx1100 kernels.hip",
      "  offloadprof show profiles/",
      "  offloadprof merge -o kernels.profdata profiles/",
      "  offloadprof report --format html -o report/ profiles/",
      "",
      "'offloadprof' stands for 'java -jar offloadprof.jar'. Each command has its own --help.",
      "The exit code is 0 for success, 1 for a failed check and 2 for bad input."
    })
public final class Main {
  static final int BAD_INPUT = 2;

  /** A fault of ours must not look like a failed check. This is EX_SOFTWARE. */
  private static final int INTERNAL_ERROR = 70;

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(run(writerOf(System.out), writerOf(System.err), arguments));
  }

  private static PrintWriter writerOf(OutputStream stream) {
    return new PrintWriter(stream, true, Charset.defaultCharset());
  }

  /** Runs a command in this JVM, and returns its exit code. */
  static int run(PrintWriter out, PrintWriter err, String... arguments) {
    try {
      int exitCode = parseAndRun(out, err, arguments);
      // A PrintWriter throws nothing.
      if (out.checkError() && !Terminal.isOutputPiped()) {
        throw new IOException("cannot write to standard output; is its disk full?");
      }
      return exitCode;
    } catch (IOException | RuntimeException e) {
      return failed(e, err);
    } catch (OutOfMemoryError e) {
      long mebibytes = Runtime.getRuntime().maxMemory() >> 20;
      new Terminal(err)
          .error(
              "the inputs do not fit in the Java heap of "
                  + mebibytes
                  + " MiB; give it more, as with JDK_JAVA_OPTIONS=-Xmx"
                  + 4 * mebibytes
                  + "m");
      return BAD_INPUT;
    } finally {
      out.flush();
      err.flush();
    }
  }

  private static int parseAndRun(PrintWriter out, PrintWriter err, String[] arguments) {
    CommandLine command = new CommandLine(new Main());
    for (Class<?> type : commandsFor(arguments)) {
      // Only this constructor applies a command's model transformer.
      command.addSubcommand(new CommandLine(type));
    }
    command
        .registerConverter(Path.class, Path::of) // picocli's own drops the cause.
        .setOut(out)
        .setErr(err)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(Main::badArguments)
        .setExecutionExceptionHandler((error, failedCommand, parsed) -> failed(error, err));
    if (arguments.length == 0) {
      command.usage(err);
      return BAD_INPUT;
    }
    return command.execute(arguments);
  }

  /** Each costs picocli time to build, so a command that is named comes alone. */
  private static List<Class<?>> commandsFor(String[] arguments) {
    List<Class<?>> all =
        List.of(
            CompileCommand.class,
            WrapCommand.class,
            InstrumentCommand.class,
            RunCommand.class,
            MergeCommand.class,
            ShowCommand.class,
            ReportCommand.class,
            CheckCommand.class,
            DoctorCommand.class,
            Completion.class);
    for (Class<?> type : all) {
      if (arguments.length > 0
          && type != Completion.class
          && type.getAnnotation(Command.class).name().equals(arguments[0])) {
        return List.of(type);
      }
    }
    return all;
  }

  private static int badArguments(ParameterException error, String[] arguments) {
    CommandLine command = error.getCommandLine();
    if (error.getCause() instanceof InvalidPathException badPath) {
      return failed(badPath, command.getErr());
    }
    new Terminal(command)
        .error(
            String.valueOf(error.getMessage()).replace("is not an int", "is not a whole number"));
    UnmatchedArgumentException.printSuggestions(error, command.getErr());
    command.getErr().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return BAD_INPUT;
  }

  private static int failed(Exception error, PrintWriter err) {
    Terminal terminal = new Terminal(err);
    Throwable cause = error instanceof UncheckedIOException ? error.getCause() : error;
    if (cause instanceof IOException badInput) {
      terminal.error(FileErrors.describe(badInput));
      return BAD_INPUT;
    }
    if (cause instanceof InvalidPathException badPath && !badPath.getInput().contains("\0")) {
      terminal.error(
          badPath.getInput() + ": this locale cannot spell its name; set LC_ALL=C.UTF-8");
      return BAD_INPUT;
    }
    terminal.error("a fault in offloadprof itself; please report it with this trace");
    error.printStackTrace(err);
    return INTERNAL_ERROR;
  }

  /** The version in the jar's manifest. */
  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"offloadprof " + Objects.requireNonNullElse(version, "(not packaged)")};
    }
  }

  /** Gives picocli's script generator a name and examples of our own. */
  @Command(
      name = "completion",
      description = "Print a completion script for bash and zsh.",
      footer = {
        "  alias offloadprof='java -jar /opt/offloadprof.jar'",
        "  source <(offloadprof completion)"
      })
  static final class Completion implements Runnable {
    @CommandLine.Spec private CommandLine.Model.CommandSpec spec;

    @Override
    public void run() {
      CommandLine root = spec.root().commandLine();
      root.getOut().print(AutoComplete.bash(root.getCommandName(), root));
    }
  }
}
