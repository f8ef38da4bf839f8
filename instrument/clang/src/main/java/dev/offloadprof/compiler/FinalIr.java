package dev.offloadprof.compiler;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The IR that an AMD code object was generated from: optimised, with the device runtime and the
 * device libraries in it. Both files are temporary.
 *
 * @param clang the compiler that wrote it, since an older one may not read it
 * @param codeObject from {@code offloadprof wrap}, this may be a bundle that holds it
 */
public record FinalIr(Path clang, Path codeObject, Path text) {
  /** What {@code $OFFLOADPROF_ON_FINAL_IR} names: a program that gets the three paths, in order. */
  public static Optional<Path> program() {
    return Optional.ofNullable(System.getenv("OFFLOADPROF_ON_FINAL_IR"))
        .filter(name -> !name.isEmpty())
        .map(Path::of);
  }

  /** Is told of each code object before the image is written. A failure fails the compilation. */
  @FunctionalInterface
  public interface Listener {
    void accept(FinalIr ir) throws IOException;
  }
}
