package dev.offloadprof.report.internal.html;

import dev.offloadprof.report.internal.output.OutputFolder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Names the page of each source file. No part of a path but its plain letters gets into one. */
public final class PageNames {
  private static final int MAX_LENGTH = 80;

  private final Map<String, String> names = new HashMap<>();

  public PageNames(String prefix, List<String> paths) {
    // Some file systems do not tell cases apart.
    Map<String, Integer> uses = new HashMap<>();
    for (String path : paths) {
      String stem = plainBaseName(path);
      int use = uses.merge(stem.toLowerCase(Locale.ROOT), 1, Integer::sum);
      names.put(path, prefix + (use == 1 ? "" : Integer.toString(use)) + "-" + stem + ".html");
    }
  }

  /** A link to one line. */
  public String of(String path, int line) {
    return line > 0 ? of(path) + "#L" + line : of(path);
  }

  /** The page of one instantiation. Their numbers count from 1 in each file. */
  public String ofInstantiation(String path, int number) {
    return "instance" + number + "-" + of(path);
  }

  public String of(String path) {
    return Objects.requireNonNull(names.get(path));
  }

  private static String plainBaseName(String path) {
    StringBuilder name = new StringBuilder();
    for (int i = path.lastIndexOf('/') + 1; i < path.length() && name.length() < MAX_LENGTH; i++) {
      name.append(OutputFolder.isPlain(path.charAt(i)) ? path.charAt(i) : '_');
    }
    return name.toString();
  }
}
