package dev.offloadprof.compiler;

import java.io.IOException;
import java.nio.file.Path;

/**
 * The IR that an AMD code object was generated from: optimised, with the device runtime and the
 * device libraries in it. Both files are temporary.
 *
 * @param clang the compiler that wrote it, since an older one may not read it
 */
public record FinalIr(Path clang, Path codeObject, Path text) {
  /** Is told of each code object before the image is written. A failure fails the compilation. */
  @FunctionalInterface
  public interface Listener {
    void accept(FinalIr ir) throws IOException;
  }
}
