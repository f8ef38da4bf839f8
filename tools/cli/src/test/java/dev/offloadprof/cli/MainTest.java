package dev.offloadprof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.testing.Command;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
  @Test
  void helpHasExamples() {
    assertThat(Offloadprof.run("merge", "--help").out()).contains("Examples:\n  offloadprof merge");
    assertThat(Offloadprof.run().err()).contains("Commands:");
  }

  @Test
  void mistypedCommandGetsASuggestion() {
    Command.Result result = Offloadprof.run("merg");

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains("offloadprof merge");
  }

  @Test
  void outputThatIsLostIsAnErrorUnlessItsReaderLeft(@TempDir Path folder) throws IOException {
    // More than a pipe holds.
    Path profile =
        SampleProfiles.text(folder.resolve("long"), "f 1 50000" + " 12345".repeat(50_000));

    Command.Result full = Offloadprof.inShell("\"$@\" > /dev/full", "show", profile).run();
    assertThat(full.exitCode()).isEqualTo(2);
    assertThat(full.err()).contains("cannot write to standard output");
    assertThat(Offloadprof.inShell("\"$@\" | head -1", "show", profile).succeed().err()).isEmpty();
  }

  @Test
  void aNameThatTheLocaleLacksGetsTheRemedy() {
    // picocli converts the one, and the command itself the other.
    String script = "name=$(printf '\\303\\251'); \"$@\" -o $name; \"$@\" $name.cu";

    assertThat(Offloadprof.inShell(script, "compile").env("LC_ALL", "C").run().err().lines())
        .hasSize(2)
        .allMatch(line -> line.endsWith("set LC_ALL=C.UTF-8"));
  }

  @Test
  void runLeavesTheApplicationItsOptions() {
    assertThat(Offloadprof.forked("run", "echo", "--file", "x", "-h").succeed().out())
        .isEqualTo("--file x -h\n");
  }

  @Test
  void bashCompletesAnOption(@TempDir Path folder) throws IOException {
    Path script = Files.writeString(folder.resolve("script"), Offloadprof.run("completion").out());
    String complete =
        """
        source "$1"
        COMP_LINE='offloadprof merge --ind' COMP_WORDS=(offloadprof merge --ind) COMP_CWORD=2
        _complete_offloadprof
        echo "${COMPREPLY[@]}"
        """;

    assertThat(Command.of("bash", "-c", complete, "bash", script).succeed().out())
        .isEqualTo("--indexed-version\n");
  }

  @Test
  void progressShowsOnlyForLongWorkAndIsErased() {
    StringWriter terminal = new StringWriter();
    AtomicLong nanos = new AtomicLong();

    try (ProgressBar bar = new ProgressBar(new PrintWriter(terminal), nanos::get)) {
      bar.update("Reading", 1, 10);
      assertThat(terminal.toString()).isEmpty();
      nanos.set(1_000_000_000);
      bar.update("Reading", 5, 10);
    }
    assertThat(terminal.toString())
        .endsWith("Reading [" + "#".repeat(15) + "-".repeat(15) + "] 5/10\r\033[K");
  }
}
