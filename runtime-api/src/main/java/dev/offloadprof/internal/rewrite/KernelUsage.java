package dev.offloadprof.internal.rewrite;

/**
 * A kernel as the driver built it from the application's own image.
 *
 * @param ptxTarget 90 if it was compiled for {@code compute_90}
 */
record KernelUsage(String name, int registers, int ptxTarget) {
  static KernelUsage parse(String line) {
    String[] words = line.split(" ", -1);
    return new KernelUsage(words[0], Integer.parseInt(words[1]), Integer.parseInt(words[2]));
  }
}
