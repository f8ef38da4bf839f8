package dev.offloadprof.bench;

import dev.offloadprof.format.AtomicFile;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.format.RawProfileWriter;
import dev.offloadprof.format.ValueSites;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** {@code merge} beside llvm-profdata 22, each as a whole process with its default threads. */
final class MergeBench implements Row {
  private static final int RUNS = 3;

  /** The goal's size, then a tenth of its files, then those with ten times the functions. */
  private static final int[][] FILES_AND_FUNCTIONS = {
    {1000, 10_000}, {100, 10_000}, {100, 100_000}
  };

  @Override
  public String name() {
    return "merge";
  }

  @Override
  public String run(Path folder) throws Exception {
    Path jar = Toolchain.inProject("dist/offloadprof.jar");

    Table table =
        new Table(
            "Files",
            "Functions",
            "Input, MiB",
            "offloadprof, s",
            "llvm-profdata, s",
            "Ratio",
            "offloadprof, peak MiB",
            "llvm-profdata, peak MiB");
    for (int[] size : FILES_AND_FUNCTIONS) {
      // The inputs take gigabytes, so they are made here and not kept.
      Path inputs = Files.createDirectories(folder.resolve("inputs"));
      List<Path> files =
          IntStream.range(0, size[0]).mapToObj(i -> inputs.resolve(i + ".profraw")).toList();
      try {
        Map<String, long[]> expected = writeInputs(files, size[1]);
        Path ours = folder.resolve("ours.profdata");
        Path theirs = folder.resolve("theirs.profdata");
        List<ProcessCost> ourCosts = new ArrayList<>();
        List<ProcessCost> theirCosts = new ArrayList<>();
        for (int run = 0; run < (size[0] == FILES_AND_FUNCTIONS[0][0] ? RUNS : 1); run++) {
          ourCosts.add(
              ProcessCost.of(
                  Command.of(
                      Toolchain.java(), "-Xmx512m", "-jar", jar, "merge", "-o", ours, files)));
          check(ours, expected);
          theirCosts.add(ProcessCost.of(profdata().with("merge", "-o", theirs, files)));
          check(theirs, expected);
        }
        ProcessCost our = ProcessCost.median(ourCosts);
        ProcessCost their = ProcessCost.median(theirCosts);
        table.add(
            size[0],
            size[1],
            (Files.size(files.getFirst()) * files.size()) >> 20,
            Table.number(our.seconds()),
            Table.number(their.seconds()),
            Table.number(our.seconds() / their.seconds()),
            Table.number(our.peakMebibytes()),
            Table.number(their.peakMebibytes()));
      } finally {
        for (Path file : files) {
          Files.deleteIfExists(file);
        }
      }
    }
    return """
        ## Merging

        Raw v10 files of one program, with 10 counters to a function on average, read from the page
        cache. Whole processes on %d cores, median of %d runs in the first row and one run in the
        others; offloadprof has a 512 MiB heap.

        %s\
        """
        .formatted(Runtime.getRuntime().availableProcessors(), RUNS, table);
  }

  /** Writes files with different counts, and returns their sums by function. */
  @SuppressWarnings("NullAway") // It misses @Nullable on the arrays of another module's records.
  private static Map<String, long[]> writeInputs(List<Path> files, int functionCount)
      throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    List<String> names = new ArrayList<>();
    List<RawFunction> functions = new ArrayList<>();
    for (int i = 0; i < functionCount; i++) {
      names.add("_ZN7kernels6detail4stepILi" + i + "EEEvPKfPfi");
      long nameRef = ProfileNames.nameRef(names.getLast());
      functions.add(
          new RawFunction(
              nameRef, random.nextLong(1L << 60), random.nextInt(1, 20), 0, ValueSites.NONE));
    }
    long[] counters = new long[functions.stream().mapToInt(RawFunction::counterCount).sum()];
    long[] sums = new long[counters.length];
    byte[] none = {};
    RawProfile profile =
        new RawProfile(
            10,
            ProfileFlags.IR,
            functions,
            ProfileNames.encode(names),
            none,
            0,
            1,
            counters,
            null,
            none);
    for (Path file : files) {
      for (int i = 0; i < counters.length; i++) {
        counters[i] = random.nextLong(1L << (i % 32));
        sums[i] += counters[i];
      }
      AtomicFile.write(file, channel -> RawProfileWriter.write(profile, channel));
    }
    Map<String, long[]> byName = new HashMap<>();
    for (int i = 0, start = 0; i < functionCount; i++) {
      int end = start + functions.get(i).counterCount();
      byName.put(names.get(i), Arrays.copyOfRange(sums, start, end));
      start = end;
    }
    return byName;
  }

  /** Compares each count, as LLVM reads it, with the sum of the inputs. */
  private static void check(Path merged, Map<String, long[]> expected) throws IOException {
    String text = profdata().with("merge", "--text", "-o", "-", merged).succeed().out();
    Iterator<String> lines =
        text.lines().filter(line -> !line.isEmpty() && "#:".indexOf(line.charAt(0)) < 0).iterator();
    int functions = 0;
    for (; lines.hasNext(); functions++) {
      String name = lines.next();
      lines.next(); // the hash
      long[] counts = new long[Integer.parseInt(lines.next())];
      Arrays.setAll(counts, _ -> Long.parseLong(lines.next()));
      if (!Arrays.equals(counts, expected.get(name))) {
        throw new AssertionError(merged + " has wrong counts for " + name);
      }
    }
    if (functions != expected.size()) {
      throw new AssertionError(
          merged + " has " + functions + " of " + expected.size() + " functions");
    }
    Files.delete(merged);
  }

  private static Command profdata() {
    return Command.of(Toolchain.llvm22("llvm-profdata"));
  }
}
