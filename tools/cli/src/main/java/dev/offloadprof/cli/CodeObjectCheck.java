package dev.offloadprof.cli;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.codeobject.Platform;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.internal.shared.FileErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The part of {@code doctor} that says whether a file's kernels can be profiled. */
final class CodeObjectCheck {
  /** That of clang 23, the first to sample workgroups and to call a device runtime. */
  private static final int DEVICE_RUNTIME_RAW_VERSION = 11;

  private final Findings findings;
  private final List<String> architectures;

  CodeObjectCheck(Findings findings, List<String> architectures) {
    this.findings = findings;
    this.architectures = architectures;
  }

  void run(Path file) {
    findings.heading(file.toString());
    try {
      Image whole = Images.read(file);
      List<Image> images =
          whole.platform() == Platform.HOST ? Images.embeddedIn(file) : List.of(whole);
      if (images.isEmpty()) {
        findings.fault(
            "It holds no GPU code. Give the file that the application loads kernels from.");
      }
      for (Image image : images) {
        for (CodeObject object : image.codeObjects()) {
          check(object);
        }
        checkFit(image);
      }
    } catch (IOException e) {
      findings.fault(FileErrors.describe(e));
    }
  }

  /** nvcc adds one to whatever it links, and one for each source that has only host code. */
  private static boolean isCubinWithoutKernels(CodeObject object) throws CodeObjectException {
    return object.fileExtension().equals("cubin") && object.cubinKernels().isEmpty();
  }

  private void check(CodeObject object) throws CodeObjectException {
    String name = object.architecture() + ": ";
    Optional<Instrumentation> found = object.instrumentation();
    if (found.isEmpty() && isCubinWithoutKernels(object)) {
      findings.note(name + "no kernel, and so nothing to count");
      return;
    } else if (found.isEmpty()) {
      findings.fault(
          name
              + "not instrumented. "
              + (object.isPtx() ? "Run with 'offloadprof run --instrument', or build" : "Build")
              + " it with 'offloadprof compile'.");
      return;
    }
    Instrumentation code = found.get();
    findings.good(
        "%sinstrumented; %s profile of %s; layout: %s; raw version %d"
            .formatted(
                name,
                ProfileFlags.describe(code.flags()),
                ProfileWords.plural(
                    code.functions().stream().filter(each -> !each.raw().holdsProbes()).count(),
                    "function"),
                code.layoutName(),
                code.rawVersion()));
    if (code.nonAtomic()) {
      findings.fault(name + "lanes race on its counters. Build it with -fprofile-update=atomic.");
    }
    boolean callsRuntime = code.rawVersion() >= DEVICE_RUNTIME_RAW_VERSION;
    if (code.samplingBits().isEmpty() && callsRuntime) {
      findings.note(
          name
              + "it does not say whether it is sampled; clang 23 by itself counts 1 workgroup in 8."
              + " 'offloadprof compile' counts them all.");
    } else if (code.samplingBits().orElse(0) > 0) {
      findings.note(
          "%ssampled: 1 workgroup in %d counts. Build it without sampling for exact counts."
              .formatted(name, 1L << code.samplingBits().getAsInt()));
    } else if (code.samplingBits().isPresent()) {
      findings.good(name + "not sampled");
    }
    if (code.shardControl().isEmpty()) {
      findings.note(
          name
              + "it lacks our device runtime, so counting is slow. 'offloadprof compile' links it.");
    }
    if (object.coverage().isEmpty() && object.counterMaps().isEmpty()) {
      findings.note(
          name + "no coverage mapping: good for PGO. For reports, compile with --coverage.");
    }
  }

  private void checkFit(Image image) {
    for (String architecture : architectures) {
      try {
        if (architecture.startsWith("sm_") == (image.platform() == Platform.CUDA)) {
          image.select(architecture);
        }
      } catch (CodeObjectException e) {
        findings.fault(String.valueOf(e.getMessage()));
      }
    }
  }
}
