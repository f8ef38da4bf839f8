package dev.offloadprof.agent;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.internal.rewrite.CoverageCompiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Lets the profiler build what hiprtc compiles, as {@code offloadprof compile} would. */
public final class ClangForHiprtc implements CoverageCompiler {
  /** For {@link java.util.ServiceLoader}. */
  public ClangForHiprtc() {}

  @Override
  public byte[] compile(Path source, String architecture, List<String> flags) throws IOException {
    List<String> all = new ArrayList<>(flags);
    all.add("--no-gpu-bundle-output");
    Path output = Files.createTempFile("offloadprof", ".hsaco");
    try {
      KernelCompiler.find()
          .compile(
              CompileRequest.of(source, Mode.COVERAGE, architecture)
                  .withClangFlags(all.toArray(String[]::new)),
              output);
      return Files.readAllBytes(output);
    } finally {
      Files.deleteIfExists(output);
    }
  }
}
