package dev.offloadprof.testing;

import static java.util.stream.IntStream.range;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A tracefile of one source, whose lines are named by how their text ends. */
public record Lcov(String text, List<String> source) {
  public Lcov(String text, Path source) throws IOException {
    this(text, Files.readAllLines(source));
  }

  public long line(String ending) {
    return lastFields("DA:", ending).get(0);
  }

  public List<Long> branches(String ending) {
    return lastFields("BRDA:", ending);
  }

  private List<Long> lastFields(String tag, String ending) {
    int index =
        range(0, source.size())
            .filter(i -> source.get(i).endsWith(ending))
            .findFirst()
            .orElseThrow();
    return text.lines()
        .filter(record -> record.startsWith(tag + (index + 1) + ","))
        .map(record -> Long.valueOf(record.substring(record.lastIndexOf(',') + 1)))
        .toList();
  }
}
