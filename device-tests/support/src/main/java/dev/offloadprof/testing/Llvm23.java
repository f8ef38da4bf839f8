package dev.offloadprof.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** LLVM 23's own profile reader and writer, the judge of raw v11 and indexed v14 files. */
public final class Llvm23 {
  private static final Pattern RECORD = Pattern.compile("(.*) hash=(\\S+) wave=(\\d+)(.*)");

  private Llvm23() {}

  /** One function as LLVM read it. A part that the file lacks is an empty list. */
  public record Function(
      String name,
      long hash,
      int waveSize,
      List<Long> counts,
      List<Long> bitmap,
      List<Long> uniform,
      List<Long> uniformBits) {}

  /** The records of one profile, in file order. */
  public static List<Function> read(Path profile) {
    return show(profile)
        .lines()
        .map(RECORD::matcher)
        .filter(Matcher::matches)
        .map(
            line ->
                new Function(
                    line.group(1),
                    Long.parseUnsignedLong(line.group(2).replace("0x", ""), 16),
                    Integer.parseInt(line.group(3)),
                    numbers(line.group(4), "counts"),
                    numbers(line.group(4), "bitmap"),
                    numbers(line.group(4), "uniform"),
                    numbers(line.group(4), "uniformBits")))
        .toList();
  }

  /** A line with the version word and the kind, then a line for each record. */
  public static String show(Path profile) {
    return Command.of(tool(), "show", profile).succeed().out();
  }

  /** The merged profiles in LLVM's text format. */
  public static String text(List<Path> profiles) {
    return Command.of(tool(), "text", profiles).succeed().out();
  }

  /** Merges into an indexed v14 profile, and returns {@code output}. */
  public static Path merge(Path output, List<Path> profiles) {
    Command.of(tool(), "merge", output, profiles).succeed();
    return output;
  }

  private static List<Long> numbers(String fields, String name) {
    Matcher field = Pattern.compile(" " + name + "=\\[([^]]*)]").matcher(fields);
    return field.find()
        ? Arrays.stream(field.group(1).split(",")).map(Long::parseUnsignedLong).toList()
        : List.of();
  }

  /** The command behind this class, built on first use. */
  public static synchronized Path tool() {
    Path source = Toolchain.inProject("device-tests/support/src/main/cpp/profdata23.cpp");
    Path tool = Toolchain.inProject("device-tests/support/target/profdata23");
    try {
      if (!Files.exists(tool)
          || Files.getLastModifiedTime(tool).compareTo(Files.getLastModifiedTime(source)) < 0) {
        Path lib = Toolchain.clang23().toRealPath().resolveSibling("../lib");
        Path built = Path.of(tool + "." + ProcessHandle.current().pid());
        Command.of(Toolchain.clang23(), "--driver-mode=g++", "-std=c++17", source, "-o", built)
            .with("-L" + lib, "-Wl,-rpath," + lib, "-lLLVM-23", "-ldl")
            .succeed();
        Files.move(built, tool, StandardCopyOption.ATOMIC_MOVE);
      }
      return tool;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
