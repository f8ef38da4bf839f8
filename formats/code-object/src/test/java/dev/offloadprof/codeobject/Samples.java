package dev.offloadprof.codeobject;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The tests' inputs, and short ways to open them. */
final class Samples {
  static final Path KERNELS = resource("kernels.hip");
  static final Path SECOND = resource("second.hip");
  static final Path EMPTY = resource("empty.hip");

  private Samples() {}

  static Path resource(String name) {
    return Toolchain.inProject("formats/code-object/src/test/resources").resolve(name);
  }

  static CodeObject only(Path image) throws IOException {
    return only(Files.readAllBytes(image));
  }

  static CodeObject only(byte[] image) throws IOException {
    List<CodeObject> codeObjects = Images.parse(image).codeObjects();
    assertThat(codeObjects).hasSize(1);
    return codeObjects.getFirst();
  }

  static Instrumentation instrumentation(Path image) throws IOException {
    return only(image).instrumentation().orElseThrow();
  }

  /** Each function by its name, less the file name that a static one has in front. */
  static Map<String, InstrumentedFunction> byName(Instrumentation profile) throws IOException {
    Map<Long, String> names = ProfileNames.decode(profile.names());
    return profile.functions().stream()
        .collect(
            Collectors.toMap(
                function -> names.get(function.raw().nameRef()).replaceAll(".*[:;]", ""),
                function -> function));
  }

  /** A copy of a file in which a little-endian word has another value. */
  static byte[] patched(Path file, long offset, long value) throws IOException {
    return ByteBuffer.wrap(Files.readAllBytes(file))
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong((int) offset, value)
        .array();
  }
}
