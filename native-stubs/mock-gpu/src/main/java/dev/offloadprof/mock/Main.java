package dev.offloadprof.mock;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.FinalIr;
import dev.offloadprof.compiler.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Sets up the mock from a script. */
public final class Main {
  private static final String USAGE =
      """
      Usage: dev.offloadprof.mock.Main FOLDER [COMMAND]

      Unpacks the mock libraries into FOLDER, then runs one of:
        prepare
        compile IMAGE pgo|coverage|plain ARCHITECTURE[,...] SOURCE... [-- CLANG_FLAG...]
        host-copy IMAGE IR_FILE...
        final-ir CLANG CODE_OBJECT IR_FILE
      """;

  private Main() {}

  public static void main(String[] arguments) {
    try {
      run(List.of(arguments));
    } catch (IOException | IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }

  private static void run(List<String> words) throws IOException {
    if (words.size() == 1) {
      MockRuntimes.unpack(Path.of(words.get(0)));
    } else if (words.size() == 2 && words.get(1).equals("prepare")) {
      MockMachine.prepare(Path.of(words.get(0)));
    } else if (words.size() == 5 && words.get(1).equals("final-ir")) {
      FinalIr ir = new FinalIr(Path.of(words.get(2)), Path.of(words.get(3)), Path.of(words.get(4)));
      HostCopy.build(MockRuntimes.unpackHip(Path.of(words.get(0))), ir);
    } else if (words.size() >= 6 && words.get(1).equals("compile")) {
      CompileRequest request = request(words.subList(3, words.size()));
      HostCopy.compile(MockRuntimes.unpack(Path.of(words.get(0))), request, Path.of(words.get(2)));
    } else if (words.size() >= 4 && words.get(1).equals("host-copy")) {
      List<String> units = new ArrayList<>();
      for (String file : words.subList(3, words.size())) {
        units.add(Files.readString(Path.of(file)));
      }
      HostCopy.build(MockRuntimes.unpack(Path.of(words.get(0))), Path.of(words.get(2)), units);
    } else {
      throw new IllegalArgumentException(USAGE);
    }
  }

  private static CompileRequest request(List<String> words) {
    Mode mode =
        switch (words.get(0)) {
          case "pgo" -> Mode.PGO;
          case "coverage" -> Mode.COVERAGE;
          case "plain" -> Mode.PLAIN;
          default -> throw new IllegalArgumentException(USAGE);
        };
    List<Path> sources =
        words.stream().skip(2).takeWhile(word -> !word.equals("--")).map(Path::of).toList();
    return CompileRequest.of(sources, mode, words.get(1).split(",", -1))
        .withClangFlags(words.stream().skip(3L + sources.size()).toArray(String[]::new));
  }
}
