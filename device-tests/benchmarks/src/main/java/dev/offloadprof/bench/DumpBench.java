package dev.offloadprof.bench;

import dev.offloadprof.mock.MockRuntimes;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A warm dump beside LLVM 23's own collector, on the same mock and code object. */
final class DumpBench implements Row {
  private static final double MIB = 1 << 20;

  /** The first half of a process's dumps warms it up. */
  private record Size(DumpedObject object, int dumps) {}

  private static final List<Size> SIZES =
      List.of(new Size(new DumpedObject(10_000), 40), new Size(new DumpedObject(100_000), 8));

  @Override
  public String name() {
    return "dump";
  }

  @Override
  public void prepare(Path folder) throws IOException {
    MockRuntimes mock = MockRuntimes.unpackHip(folder.resolve("mock")).withUnversionedHip();
    Path source =
        Toolchain.inProject(
            "device-tests/benchmarks/src/main/resources/dev/offloadprof/bench/dump-client.c");
    List<String> hip = List.of("-L" + mock.folder(), "-lamdhip64", "-lmockgpu");
    Command.of(Toolchain.clang23(), "-O2", "-shared", "-fPIC", source, hip)
        .with("-o", folder.resolve("client.so"))
        .succeed();
    String resources = Command.of(Toolchain.clang23(), "-print-resource-dir").succeed().out();
    Command.of(Toolchain.clang23(), "-O2", "-DWITH_LLVMS_COLLECTOR", "-fprofile-generate", source)
        .with("-L" + resources.strip() + "/lib/linux", "-lclang_rt.profile_rocm-x86_64", hip)
        .with("-Wl,-rpath-link," + mock.folder(), "-ldl", "-pthread")
        .with("-o", folder.resolve("client"))
        .succeed();
    for (Size size : SIZES) {
      size.object().build(folder);
    }
  }

  @Override
  public String run(Path folder) throws IOException {
    Table times =
        new Table(
            "Java",
            "Counters",
            "File name",
            "offloadprof, ms",
            "LLVM 23, ms",
            "Ratio",
            "offloadprof, CPU ms",
            "LLVM 23, CPU ms",
            "Ratio");
    Table memory =
        new Table(
            "Java",
            "Counters",
            "File name",
            "Sections, MiB",
            "Heap kept, MiB",
            "Allocated by a dump, MiB",
            "Their sum / sections",
            "Peak resident over no profiler, MiB");
    for (Bridge bridge : Bridge.values()) {
      measure(bridge, folder, times, memory);
    }
    return """
        ## Dumping

        On the mock GPU and %d cores, with every counter changed before each dump. Medians of the
        last %d dumps of a process, and of the last %d for the larger object.

        %s
        %s\
        """
        .formatted(
            Runtime.getRuntime().availableProcessors(),
            SIZES.getFirst().dumps() / 2,
            SIZES.getLast().dumps() / 2,
            times,
            memory);
  }

  private static void measure(Bridge bridge, Path folder, Table times, Table memory)
      throws IOException {
    for (Size size : SIZES) {
      DumpedObject object = size.object();
      double plain =
          median(onMock(jvm(bridge, folder, object, 0), folder).succeed().out(), "resident-kib");
      for (String pattern : List.of("app.profraw", "app-%m.profraw")) {
        Command llvm = Command.of(folder.resolve("client"), object.in(folder), size.dumps());
        String theirs = dump(llvm, folder, pattern, size, "gfx1100." + (size.dumps() - 1) + ".");
        String ours = dump(jvm(bridge, folder, object, size.dumps()), folder, pattern, size, "app");
        double kept = median(ours, "kept");
        double allocated = median(ours, "allocated");
        times.add(
            bridge,
            object.counters(),
            "`" + pattern + "`",
            Table.number(median(ours, "wall-ms")),
            Table.number(median(theirs, "wall-ms")),
            Table.number(median(ours, "wall-ms") / median(theirs, "wall-ms")),
            Table.number(median(ours, "cpu-ms")),
            Table.number(median(theirs, "cpu-ms")),
            Table.number(median(ours, "cpu-ms") / median(theirs, "cpu-ms")));
        memory.add(
            bridge,
            object.counters(),
            "`" + pattern + "`",
            Table.number(object.sectionBytes() / MIB),
            Table.number(kept / MIB),
            Table.number(allocated / MIB),
            Table.number((kept + allocated) / object.sectionBytes()),
            Table.number((median(ours, "resident-kib") - plain) / 1024));
      }
    }
  }

  private static Command jvm(Bridge bridge, Path folder, DumpedObject object, int dumps) {
    return Command.of(bridge.java(), "--enable-native-access=ALL-UNNAMED")
        .with("-cp", System.getProperty("java.class.path"), Bridge.CLIENTS + "DumpClient")
        .with(folder.resolve("client.so"), object.in(folder), dumps);
  }

  private static Command onMock(Command client, Path folder) {
    return client.env("LD_LIBRARY_PATH", folder.resolve("mock"));
  }

  /** Runs a client, checks the profile whose name has the prefix, and returns what it printed. */
  private static String dump(Command client, Path folder, String pattern, Size size, String prefix)
      throws IOException {
    Path profiles = Files.createTempDirectory(folder, "profiles");
    try {
      String out =
          onMock(client, folder)
              .env("LLVM_PROFILE_FILE", profiles.resolve(pattern))
              .succeed()
              .out();
      Path last =
          list(profiles).stream()
              .filter(file -> file.toString().endsWith(".profraw"))
              .filter(file -> String.valueOf(file.getFileName()).startsWith(prefix))
              .findFirst()
              .orElseThrow();
      size.object().check(last, size.dumps());
      return out;
    } finally {
      for (Path file : list(profiles)) {
        Files.delete(file);
      }
      Files.delete(profiles);
    }
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }

  /** Of the later half of the numbers that a client printed after {@code key}. */
  private static double median(String out, String key) {
    double[] all =
        out.lines()
            .filter(line -> line.startsWith(key + " "))
            .mapToDouble(line -> Double.parseDouble(line.substring(key.length())))
            .toArray();
    return Table.median(Arrays.copyOfRange(all, all.length / 2, all.length));
  }
}
