package example;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;

/** Clamps numbers on the GPU. Nothing here knows of the profiler. */
public final class Clamp {
  private static final Gpu GPU = new Gpu(image());

  private Clamp() {}

  public static int[] clamp(int[] values, int low, int high) {
    int[] data = values.clone();
    GPU.run("clamp_all", data, values.length, low, high);
    return data;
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
