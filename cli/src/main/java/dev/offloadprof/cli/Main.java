package dev.offloadprof.cli;

import dev.offloadprof.format.FileErrors;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Objects;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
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
      "  offloadprof compile -o kernels.hsaco --offload-arch=gfx1100 kernels.hip",
      "  offloadprof show profiles/",
      "  offloadprof merge -o kernels.profdata profiles/",
      "  offloadprof report --format html -o report/ profiles/",
      "",
      "'offloadprof' stands for 'java -jar offloadprof.jar'. Each command has its own --help.",
      "The exit code is 0 for success, 1 for a failed check and 2 for bad input."
    },
    subcommands = {
      CompileCommand.class,
      RunCommand.class,
      MergeCommand.class,
      ShowCommand.class,
      ReportCommand.class,
      CheckCommand.class,
      DoctorCommand.class,
      Main.Completion.class,
    })
public final class Main {
  static final int BAD_INPUT = 2;

  /** A fault of ours must not look like a failed check. This is EX_SOFTWARE. */
  private static final int INTERNAL_ERROR = 70;

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(execute(commandLine(), arguments));
  }

  /** Runs a command in this JVM, and returns its exit code. */
  static int run(PrintWriter out, PrintWriter err, String... arguments) {
    return execute(commandLine().setOut(out).setErr(err), arguments);
  }

  private static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(Main::badArguments)
        .setExecutionExceptionHandler(Main::failed);
  }

  private static int execute(CommandLine command, String[] arguments) {
    try {
      if (arguments.length == 0) {
        command.usage(command.getErr());
        return BAD_INPUT;
      }
      return command.execute(arguments);
    } catch (OutOfMemoryError _) {
      new Terminal(command)
          .error("the inputs do not fit in the Java heap; raise it with java -Xmx");
      return BAD_INPUT;
    } finally {
      command.getOut().flush();
      command.getErr().flush();
    }
  }

  private static int badArguments(ParameterException error, String[] arguments) {
    CommandLine command = error.getCommandLine();
    new Terminal(command).error(String.valueOf(error.getMessage()));
    UnmatchedArgumentException.printSuggestions(error, command.getErr());
    command.getErr().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return BAD_INPUT;
  }

  private static int failed(Exception error, CommandLine command, ParseResult parsed) {
    Terminal terminal = new Terminal(command);
    Throwable cause = error instanceof UncheckedIOException ? error.getCause() : error;
    if (cause instanceof IOException badInput) {
      terminal.error(FileErrors.describe(badInput));
      return BAD_INPUT;
    }
    terminal.error("a fault in offloadprof itself; please report it with this trace");
    error.printStackTrace(command.getErr());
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
