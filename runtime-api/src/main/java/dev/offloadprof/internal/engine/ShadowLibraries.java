package dev.offloadprof.internal.engine;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.internal.Log;
import java.io.IOException;
import java.nio.file.Path;

/** Host code registers shadows even if its device code has no counters. Nothing else says so. */
public final class ShadowLibraries {
  private ShadowLibraries() {}

  public static void check(Path library, Log log) {
    try {
      if (hasCounters(library)) {
        log.detail("Watching for the device code of " + library);
      } else {
        log.warn(
            library
                + " registers shadow variables but holds no instrumented device code. Build it with"
                + " the flags from 'offloadprof compile --print-flags'.");
      }
    } catch (IOException e) {
      log.detail("Could not look into " + library + ": " + e.getMessage());
    }
  }

  private static boolean hasCounters(Path library) throws IOException {
    for (Image image : Images.embeddedIn(library)) {
      for (CodeObject object : image.codeObjects()) {
        if (object.instrumentation().isPresent()) {
          return true;
        }
      }
    }
    return false;
  }
}
