package dev.offloadprof.spark;

import dev.offloadprof.examples.Gpu;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.format.RawProfileReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;

/** Spark applications that run kernels and know nothing of the plugin. */
final class Jobs {
  static final List<Integer> SIZES = List.of(100, 257, 300, 511, 700, 1000);
  static final int RETRIED_SIZE = 400;

  private Jobs() {}

  /** The arguments are the job's name and the test's folder. */
  public static void main(String[] arguments) throws Exception {
    String folder = arguments[1];
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName(arguments[0]))) {
      switch (arguments[0]) {
        case "without-gpu" -> spark.parallelize(SIZES, SIZES.size()).count();
        case "two-executors" -> onBothExecutors(spark, folder);
        case "kill" -> {
          onBothExecutors(spark, folder);
          long threads = SIZES.stream().mapToLong(Gpu::threadsFor).sum();
          awaitCalls(folder, "collatz", threads);
          int attempt = spark.parallelize(List.of(0), 1).map(partition -> dieOnce(folder)).first();
          System.out.println("finished in attempt " + attempt);
        }
        default -> throw new IllegalArgumentException(arguments[0]);
      }
    }
  }

  private static void onBothExecutors(JavaSparkContext spark, String folder) throws Exception {
    while (spark.sc().statusTracker().getExecutorInfos().length < 3) { // The driver is one of them.
      Thread.sleep(50);
    }
    List<Long> processes =
        spark
            .parallelize(SIZES, SIZES.size())
            .map(
                n -> {
                  launch(folder, "coverage", "collatz", n);
                  launch(folder, "pgo", "saxpy", n);
                  return ProcessHandle.current().pid();
                })
            .collect();
    System.out.println("executor JVMs: " + Set.copyOf(processes).size());
  }

  /** The first attempt dies when one of its kernels has reached the driver and one has just run. */
  private static int dieOnce(String folder) throws Exception {
    int attempt = TaskContext.get().attemptNumber();
    launch(folder, "coverage", "saxpy", RETRIED_SIZE);
    awaitCalls(folder, "saxpy", Gpu.threadsFor(RETRIED_SIZE));
    launch(folder, "coverage", "search", RETRIED_SIZE);
    if (attempt == 0) {
      new ProcessBuilder("sh", "-c", "kill -KILL " + ProcessHandle.current().pid()).start();
      Thread.sleep(Long.MAX_VALUE);
    }
    return attempt;
  }

  private static void launch(String folder, String image, String kernel, int n) throws IOException {
    Gpu gpu = Gpu.hip().orElseThrow();
    long module = gpu.loadModule(Files.readAllBytes(Path.of(folder, image + ".image")));
    long data = gpu.allocate(2L * n * Integer.BYTES);
    gpu.launch(module, kernel, n, data, n);
    gpu.synchronize();
    gpu.free(data);
    gpu.unloadModule(module);
  }

  /** Reads the profiles while the driver replaces them, so a partial one fails the job. */
  private static void awaitCalls(String folder, String kernel, long calls) throws Exception {
    while (true) {
      for (Path profile : profiles(Path.of(folder, "kill"))) {
        RawProfile raw = RawProfileReader.read(profile).get(0);
        int first = 0;
        for (RawFunction function : raw.functions()) {
          if (isCoverage(raw)
              && function.nameRef() == ProfileNames.nameRef(kernel)
              && raw.counters()[first] >= calls) {
            return;
          }
          first += function.counterCount();
        }
      }
      Thread.sleep(50);
    }
  }

  static boolean isCoverage(RawProfile raw) {
    return !ProfileFlags.has(raw.flags(), ProfileFlags.IR);
  }

  /** It looks at names alone, since temporary files come and go. */
  static List<Path> profiles(Path output) {
    return Stream.of(output.toFile().listFiles(File::isDirectory))
        .flatMap(application -> Stream.of(application.listFiles()))
        .map(File::toPath)
        .filter(file -> file.toString().endsWith(".profraw"))
        .toList();
  }
}
