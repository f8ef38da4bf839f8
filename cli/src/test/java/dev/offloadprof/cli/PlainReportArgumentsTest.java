package dev.offloadprof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;

/** The short cut past picocli must never read a command line differently. */
class PlainReportArgumentsTest {
  private static final List<String> PIECES =
      List.of(
          "a",
          "b/",
          "x=y",
          "@a",
          "",
          "'a'",
          "\"a\"",
          "--",
          "-",
          "-h",
          "-o",
          "-o out",
          "--output out",
          "-o -",
          "-o /dev/stdout",
          "-oout",
          "--format lcov",
          "--format TEXT",
          "--format html",
          "--format pdf",
          "--format=lcov",
          "--object k.hsaco",
          "--object --exclude",
          "--source-root a=b",
          "--exclude a.*",
          "--exclude (",
          "--allow-missing-sources",
          "true",
          "--unknown a");

  @Test
  void whatItAcceptsPicocliReadsAlike() {
    Random random = new Random(1);
    int accepted = 0;
    for (int round = 0; round < 10_000; round++) {
      List<String> words = new ArrayList<>(List.of("report"));
      for (int pieces = random.nextInt(1, 6); pieces > 0; pieces--) {
        words.addAll(List.of(PIECES.get(random.nextInt(PIECES.size())).split(" ", -1)));
      }
      ReportCommand plain = ReportCommand.fromPlain(words.toArray(String[]::new));
      if (plain != null) {
        accepted++;
        CommandLine parsed =
            new CommandLine(new ReportCommand())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false);
        parsed.parseArgs(words.subList(1, words.size()).toArray(String[]::new));
        assertThat(valuesOf(new CommandLine(plain))).as("%s", words).isEqualTo(valuesOf(parsed));
      }
    }
    assertThat(accepted).isGreaterThan(100);
  }

  private static List<String> valuesOf(CommandLine command) {
    List<String> values = new ArrayList<>();
    for (ArgSpec argument : command.getCommandSpec().args()) {
      values.add(argument.paramLabel() + "=" + argument.<Object>getValue());
    }
    return values;
  }
}
