package dev.offloadprof.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** What an lcov file says of one source. A side that was never evaluated has the count 0. */
record Tracefile(
    String path,
    Map<String, Integer> functionLines,
    Map<String, Long> functionCounts,
    NavigableMap<Integer, Long> lines,
    Map<Integer, List<Long>> sides,
    Map<String, Long> totals) {

  private Tracefile(String path) {
    this(
        path,
        new HashMap<>(),
        new LinkedHashMap<>(),
        new TreeMap<>(),
        new TreeMap<>(),
        new HashMap<>());
  }

  static Map<String, Tracefile> parse(String lcov) {
    Map<String, Tracefile> files = new LinkedHashMap<>();
    for (String record : lcov.split("end_of_record\n", -1)) {
      List<String> entries = record.lines().toList();
      if (!entries.isEmpty()) {
        Tracefile file = new Tracefile(entries.getFirst().substring("SF:".length()));
        entries.stream()
            .skip(1)
            .map(entry -> entry.split(":", 2))
            .forEach(e -> file.add(e[0], e[1]));
        files.put(file.path, file);
      }
    }
    return files;
  }

  private void add(String tag, String value) {
    String[] fields = value.split(",", -1);
    switch (tag) {
      case "FN" -> assertThat(functionLines.put(fields[1], Integer.valueOf(fields[0]))).isNull();
      case "FNDA" -> functionCounts.put(fields[1], Long.valueOf(fields[0]));
      case "DA" -> lines.put(Integer.valueOf(fields[0]), Long.valueOf(fields[1]));
      case "BRDA" ->
          sides
              .computeIfAbsent(Integer.valueOf(fields[0]), _ -> new ArrayList<>())
              .add(Long.valueOf(fields[3].replace('-', '0')));
      default -> totals.put(tag, Long.valueOf(value));
    }
  }

  Ratio lineTotal() {
    return new Ratio(lines.values().stream().filter(count -> count > 0).count(), lines.size());
  }

  Ratio branchTotal() {
    List<Long> all = sides.values().stream().flatMap(List::stream).toList();
    return new Ratio(all.stream().filter(count -> count > 0).count(), all.size());
  }

  /** The rules by which genhtml 2 refuses a file, and that its totals are those of its records. */
  void assertConsistent(Path workingFolder) {
    assertThat(new Ratio(totals.get("LH"), totals.get("LF"))).isEqualTo(lineTotal());
    assertThat(new Ratio(totals.get("BRH"), totals.get("BRF"))).isEqualTo(branchTotal());
    try {
      assertThat(lines.lastKey())
          .isLessThanOrEqualTo(Files.readAllLines(workingFolder.resolve(path)).size());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    sides.forEach(
        (line, counts) ->
            assertThat(counts.stream().anyMatch(count -> count > 0))
                .as("branches at %s:%d", path, line)
                .isEqualTo(lines.get(line) > 0));
    NavigableMap<Integer, Boolean> entered = new TreeMap<>();
    functionLines.forEach(
        (name, line) -> entered.merge(line, functionCounts.get(name) > 0, Boolean::logicalOr));
    entered.forEach(
        (line, hasRun) -> {
          Integer next = entered.higherKey(line);
          assertThat(lines).containsKey(line);
          assertThat(
                  lines.subMap(line, next == null ? Integer.MAX_VALUE : next).values().stream()
                      .anyMatch(count -> count > 0))
              .as("function at %s:%d", path, line)
              .isEqualTo(hasRun);
        });
  }
}
