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
  /** A GPU of each vendor, for when none of that vendor's is present. */
  private static final List<String> TYPICAL = List.of("gfx1100", "sm_80");

  /** Needs the headers, and from an SDK its device library too. */
  private static final String KERNEL =
      """
      #ifdef __HIP__
      #include <hip/hip_runtime.h>
      #endif
      __global__ void kernel(float *out) {
        __syncthreads();
        out[threadIdx.x] = sqrtf(*out);
      }
      """;

  private final Findings findings;

  MachineCheck(Findings findings) {
    this.findings = findings;
  }

  /** Returns the architectures of the devices that it found. */
  List<String> run() {
    findings.heading("GPU runtime");
    List<String> architectures = RuntimeCheck.run(findings);
    findings.heading("Compiler");
    toTry(architectures).forEach(this::checkCompiler);
    return architectures;
  }

  /** One architecture for each vendor that has a device or an SDK here. */
  private static List<String> toTry(List<String> present) {
    List<String> chosen = new ArrayList<>();
    for (String typical : TYPICAL) {
      present.stream()
          .filter(name -> name.regionMatches(0, typical, 0, "gfx".length()))
          .findFirst()
          .or(() -> KernelCompiler.installedSdk(typical).map(folder -> typical))
          .ifPresent(chosen::add);
    }
    return chosen.isEmpty() ? TYPICAL.subList(0, 1) : chosen;
  }

  /** Builds a kernel, which also tries the linker and the bundler. */
  private void checkCompiler(String architecture) {
    List<List<String>> commands = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    try {
      Path source = Files.createTempFile("offloadprof-doctor", ".hip");
      Path image = Path.of(source + ".image");
      try {
        Files.writeString(source, KERNEL);
        KernelCompiler.find()
            .onCommand(commands::add)
            .onDiagnostics(warnings::add)
            .compile(CompileRequest.of(source, Mode.COVERAGE, architecture), image);
      } finally {
        Files.deleteIfExists(source);
        Files.deleteIfExists(image);
      }
      List<String> first = commands.get(0);
      findings.good(first.get(0) + " builds instrumented kernels for " + architecture + sdk(first));
      warnings.forEach(text -> findings.note(text.strip().replaceFirst("^warning: ", "")));
    } catch (IOException e) {
      findings.note(
          "For %s: %s\nOnly 'offloadprof compile' needs a compiler."
              .formatted(architecture, FileErrors.describe(e)));
    }
  }

  private static String sdk(List<String> command) {
    if (command.contains("-nogpuinc")) {
      return "";
    }
    return command.stream()
        .filter(flag -> flag.matches("--(rocm|cuda)-path=.*"))
        .map(flag -> ", with the SDK in " + flag.substring(flag.indexOf('=') + 1))
        .findFirst()
        .orElse(", with the SDK that it finds");
  }
}
