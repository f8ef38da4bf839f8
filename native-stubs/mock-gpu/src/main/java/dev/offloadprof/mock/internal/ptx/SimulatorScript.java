package dev.offloadprof.mock.internal.ptx;

import static java.util.stream.Collectors.joining;

import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.ptx.syntax.PtxModule;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The script through which the mock's libcuda starts {@link Simulator}. */
public final class SimulatorScript {
  private SimulatorScript() {}

  /** It names this Java, and the jars that this code came from. */
  public static String text() {
    String classPath =
        Stream.of(Simulator.class, PtxModule.class, Images.class, RawProfile.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .map(location -> Path.of(URI.create(location.toString())).toString())
            .distinct()
            .collect(joining(File.pathSeparator));
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    // The locale lets Java open paths that are not ASCII.
    return """
        #!/bin/sh
        LC_ALL=C.UTF-8 exec %s -XX:+UseSerialGC -XX:-UsePerfData -cp %s %s "$@"
        """
        .formatted(quoted(java.toString()), quoted(classPath), Simulator.class.getName());
  }

  private static String quoted(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }
}
