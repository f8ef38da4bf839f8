package dev.offloadprof.bench;

import dev.offloadprof.testing.Toolchain;
import java.nio.file.Path;

/** The two ways in which the profiler calls C, each with a Java that uses it. */
enum Bridge {
  FFM,
  JNI;

  /** The package of the programs that are measured, which are compiled for Java 17. */
  static final String CLIENTS = "dev.offloadprof.bench.client.";

  Path java() {
    return this == FFM ? Toolchain.java() : Toolchain.jdk(17).resolve("bin/java");
  }

  @Override
  public String toString() {
    return this == FFM ? Runtime.version().feature() + ", FFM" : "17, JNI";
  }
}
