package dev.offloadprof.devicetests.simulation;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** What the benchmark's kernels compute, with no threads and with nothing fused. */
final class CpuKernels {
  private final int[] in;
  private final int[] out = new int[Workload.WORDS];
  private final Workload.Launch launch;
  private final int n;
  private final int groups;
  private final int groupSize;

  private record Vector(float x, float y, float z) {
    float dot(Vector other) {
      return x * other.x + y * other.y + z * other.z;
    }

    Vector along(Vector direction, float distance) {
      return new Vector(
          x + direction.x * distance, y + direction.y * distance, z + direction.z * distance);
    }
  }

  private record Hit(int sphere, float distance) {}

  CpuKernels(int[] in, Workload.Launch launch) {
    this.in = in;
    this.launch = launch;
    this.n = launch.n();
    this.groups = launch.shape().grid().getFirst();
    this.groupSize = launch.shape().workgroup().getFirst();
  }

  int[] run() {
    switch (launch.kernel()) {
      case "collatz" -> fill(n, CpuKernels::collatz);
      case "saxpy" -> fill(n, i -> 2 * real(i) + 1);
      case "mandel" -> fill(n * n, i -> mandel(i % n, i / n));
      case "search" -> fill(n, this::search);
      case "matmul" ->
          fill(n * n, i -> sum(n, k -> real(i / n * n + k) * real((n + k) * n + i % n)));
      case "stencil" -> fill(n * n * n, this::stencil);
      case "reduce" -> fill(groups, group -> tree(group * groupSize, 1));
      case "histogram" -> fill(groups * 256, this::histogram);
      case "spmv" -> fill(n, row -> sum(1 + in[row] % 32, k -> entry(row, k)));
      case "raytrace" -> fill(n * n, i -> raytrace(i % n, i / n));
      case "nbody" -> fill(n, this::nbody);
      case "sort" -> {
        // The bits of positive floats are in the order of their values.
        System.arraycopy(in, 0, out, 0, n);
        for (int start = 0; start < n; start += groupSize) {
          Arrays.sort(out, start, Math.min(start + groupSize, n));
        }
      }
      default -> throw new AssertionError(launch.kernel());
    }
    return out;
  }

  private interface Element {
    float at(int index);
  }

  private void fill(int count, Element element) {
    for (int i = 0; i < count; i++) {
      out[i] = Float.floatToRawIntBits(element.at(i));
    }
  }

  private static float sum(int count, Element term) {
    float sum = 0;
    for (int i = 0; i < count; i++) {
      sum += term.at(i);
    }
    return sum;
  }

  private float real(int index) {
    return Float.intBitsToFloat(in[index]);
  }

  private static float collatz(int index) {
    return (float)
        LongStream.iterate(index + 1, x -> x != 1, x -> x % 2 == 0 ? x / 2 : 3 * x + 1).count();
  }

  private float mandel(int column, int row) {
    float re = (float) column * (3f / (float) n) - 2;
    float im = (float) row * (3f / (float) n) - 1.5f;
    float x = 0;
    float y = 0;
    int steps = 0;
    for (; steps < 256 && x * x + y * y < 4; steps++) {
      float next = x * x - y * y + re;
      y = 2 * x * y + im;
      x = next;
    }
    return (float) steps;
  }

  private float search(int index) {
    int key = Integer.remainderUnsigned(index * (int) 2654435761L, n);
    // The values never fall, so a binary search finds the first that is not below the key.
    return (float) IntStream.range(0, n).filter(i -> (in[i] & 1) + i >= key).findFirst().orElse(n);
  }

  private float stencil(int i) {
    if (IntStream.of(i % n, i / n % n, i / n / n).anyMatch(at -> at == 0 || at == n - 1)) {
      return real(i);
    }
    return real(i - 1)
        + real(i + 1)
        + real(i - n)
        + real(i + n)
        + real(i - n * n)
        + real(i + n * n)
        - 6 * real(i);
  }

  /** The sum of a workgroup's elements that are {@code stride} apart, in the kernel's order. */
  private float tree(int first, int stride) {
    if (stride == groupSize) {
      return first < n ? real(first) : 0;
    }
    return tree(first, 2 * stride) + tree(first + stride, 2 * stride);
  }

  private float histogram(int index) {
    int count = 0;
    for (int start = index / 256 * groupSize; start < n * 64; start += groups * groupSize) {
      for (int i = start; i < Math.min(start + groupSize, n * 64); i++) {
        count += in[i] % 256 == index % 256 ? 1 : 0;
      }
    }
    return (float) count;
  }

  private float entry(int row, int k) {
    return real((33 + k) * n + row) * real(row + in[(1 + k) * n + row] % 1024);
  }

  private Vector centre(int sphere) {
    return new Vector(
        real(3 * sphere) * 12 - 18, real(3 * sphere + 1) * 12 - 18, real(3 * sphere + 2) * 6);
  }

  private Hit trace(Vector origin, Vector direction) {
    Hit nearest = new Hit(-1, 1e30f);
    for (int sphere = 0; sphere < 48; sphere++) {
      Vector offset = centre(sphere).along(origin, -1);
      float closest = offset.dot(direction);
      float inside = closest * closest - offset.dot(offset) + 1;
      float distance = closest - (float) Math.sqrt(inside);
      if (inside > 0 && distance > 1e-2f && distance < nearest.distance) {
        nearest = new Hit(sphere, distance);
      }
    }
    return nearest;
  }

  private float raytrace(int column, int row) {
    Vector origin = new Vector(0, 0, 0);
    Vector light = new Vector(0.6f, 0.64f, -0.48f);
    float step = 1.4f / (float) n;
    Vector direction = new Vector((float) column * step - 0.7f, (float) row * step - 0.7f, 1);
    direction = origin.along(direction, 1 / (float) Math.sqrt(direction.dot(direction)));
    float colour = 0;
    for (int bounce = 0; bounce < 4; bounce++) {
      float weight = Math.scalb(1f, -bounce);
      Hit hit = trace(origin, direction);
      if (hit.sphere < 0) {
        return colour + weight * 0.2f;
      }
      origin = origin.along(direction, hit.distance);
      Vector normal = origin.along(centre(hit.sphere), -1);
      if (normal.dot(light) > 0 && trace(origin, light).sphere < 0) {
        colour += weight * normal.dot(light);
      }
      direction = direction.along(normal, -2 * direction.dot(normal));
    }
    return colour;
  }

  private Vector body(int index) {
    return new Vector(real(3 * index), real(3 * index + 1), real(3 * index + 2));
  }

  private float nbody(int index) {
    Vector force = new Vector(0, 0, 0);
    for (int other = 0; other < 1024; other++) {
      Vector offset = body(other).along(body(index), -1);
      float square = offset.dot(offset) + 1e-3f;
      force = force.along(offset, 1 / (square * (float) Math.sqrt(square)));
    }
    return force.dot(force);
  }
}
