package dev.offloadprof.fuzz;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * An input that is over a limit, or costly to read and just within all of them.
 *
 * @param refusal a part of the message that refuses it, or {@link #WITHIN_LIMITS}
 */
record HugeInput(String name, String refusal, Reader reader, Supplier<Binary> contents) {
  static final String WITHIN_LIMITS = "";
  static final String HEAP = "the limit that the Java heap sets; raise -Xmx";

  @FunctionalInterface
  interface Reader {
    void read(Path file) throws IOException;
  }

  static List<HugeInput> all() {
    return Stream.of(HugeImages.all(), HugePtx.all(), HugeProfiles.all(), HugeMappings.all())
        .flatMap(List::stream)
        .toList();
  }

  boolean isOverALimit() {
    return !refusal.isEmpty();
  }
}
