package dev.offloadprof.examples.routes;

import dev.offloadprof.examples.CLibrary;
import java.nio.file.Path;

/**
 * Runs the kernel that is embedded in a JNI library, once from a copy that it closes and once from
 * one that it leaves loaded. Arguments: LIBRARY FIRST_COUNT SECOND_COUNT.
 */
public final class JniSteps {
  private JniSteps() {}

  /** Defined in kernels/steps_jni.hip. A negative result is the runtime's error. */
  public static native int totalSteps(int device, int count);

  /** The JVM closes a JNI library only when it collects its class loader; this does it now. */
  public static int totalStepsThenClose(Path library, int device, int count) {
    try (CLibrary own = CLibrary.open(library.toString()).orElseThrow()) {
      return CLibrary.call(own.find("total_steps").orElseThrow(), device, count);
    }
  }

  public static void main(String[] arguments) {
    Path library = Path.of(arguments[0]).toAbsolutePath();
    System.out.println(totalStepsThenClose(library, 0, Integer.parseInt(arguments[1])));

    System.load(library.toString());
    System.out.println(totalSteps(0, Integer.parseInt(arguments[2])));
  }
}
