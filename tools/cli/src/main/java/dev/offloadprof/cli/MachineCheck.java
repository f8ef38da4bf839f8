package dev.offloadprof.cli;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.format.internal.shared.FileErrors;
import dev.offloadprof.internal.engine.RuntimeCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The part of {@code doctor} that tries the GPU runtimes, the load hooks and the compiler. */
final class MachineCheck {
  private final Findings findings;

  MachineCheck(Findings findings) {
    this.findings = findings;
  }

  /** Returns the architectures of the devices that it found. */
  List<String> run() {
    findings.heading("GPU runtime");
    List<String> architectures = RuntimeCheck.run(findings);
    findings.heading("Compiler");
    checkCompiler(architectures.isEmpty() ? "gfx1100" : architectures.get(0));
    return architectures;
  }

  /** Builds a kernel, which also tries the linker and the bundler. */
  private void checkCompiler(String architecture) {
    List<String> programs = new ArrayList<>();
    try {
      Path source = Files.createTempFile("offloadprof-doctor", ".hip");
      Path image = Path.of(source + ".image");
      try {
        Files.writeString(source, "__attribute__((global)) void kernel(int *out) { *out = 1; }\n");
        KernelCompiler.find()
            .onCommand(words -> programs.add(words.get(0)))
            .compile(CompileRequest.of(source, Mode.COVERAGE, architecture), image);
      } finally {
        Files.deleteIfExists(source);
        Files.deleteIfExists(image);
      }
      findings.good(programs.get(0) + " builds instrumented kernels for " + architecture);
    } catch (IOException e) {
      findings.note(FileErrors.describe(e) + "\nOnly 'offloadprof compile' needs a compiler.");
    }
  }
}
