package example;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Clamps numbers on the GPU. Nothing here knows of the profiler. */
public final class Clamp {
  private static final Gpu GPU = new Gpu(image());

  private Clamp() {}

  public static int[] clamp(int[] values, int low, int high) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment data = arena.allocateFrom(JAVA_INT, values);
      GPU.run("clamp_all", values.length, data, values.length, low, high);
      return data.toArray(JAVA_INT);
    }
  }

  public static void main(String[] numbers) {
    int[] values = Arrays.stream(numbers).mapToInt(Integer::parseInt).toArray();
    System.out.println(Arrays.toString(clamp(values, 0, 255)));
  }

  private static byte[] image() {
    try (InputStream image = Clamp.class.getResourceAsStream("/kernels.image")) {
      return image.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
