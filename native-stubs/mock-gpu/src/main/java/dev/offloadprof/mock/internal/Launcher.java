package dev.offloadprof.mock.internal;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Writes the scripts through which other processes start the mock's Java code. */
public final class Launcher {
  private Launcher() {}

  /**
   * A script that runs this Java, and adds its own arguments to the given ones.
   *
   * @param classes the main class, then one from each other jar that it needs
   */
  public static String script(
      List<Class<?>> classes, List<String> options, List<String> arguments) {
    String classPath =
        classes.stream()
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .map(location -> Path.of(URI.create(location.toString())).toString())
            .distinct()
            .collect(joining(File.pathSeparator));
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(options);
    words.addAll(List.of("-XX:+UseSerialGC", "-XX:-UsePerfData", "-cp", classPath));
    words.add(classes.get(0).getName());
    words.addAll(arguments);
    // The application's agents must stay out, and the locale lets Java open any path.
    return """
        #!/bin/sh
        unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
        LC_ALL=C.UTF-8 exec %s "$@"
        """
        .formatted(words.stream().map(Launcher::quoted).collect(joining(" ")));
  }

  private static String quoted(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }
}
