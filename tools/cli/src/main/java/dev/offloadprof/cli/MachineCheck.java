package dev.offloadprof.cli;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.format.internal.shared.FileErrors;
import dev.offloadprof.internal.collect.GpuThread;
import dev.offloadprof.internal.gpu.Device;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.GpuLibrary;
import dev.offloadprof.internal.gpu.GpuRuntime;
import dev.offloadprof.internal.gpu.LoadHooks;
import dev.offloadprof.internal.settings.Setting;
import dev.offloadprof.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/** The part of {@code doctor} that tries the GPU runtimes, the load hooks and the compiler. */
final class MachineCheck {
  /** Starting a driver with many devices takes a while. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Findings findings;

  MachineCheck(Findings findings) {
    this.findings = findings;
  }

  /** Returns the architectures of the devices that it found. */
  List<String> run() {
    List<Device> devices = new ArrayList<>();
    findings.heading("GPU runtime");
    try {
      checkRuntimes(Settings.of(Map.of()), devices);
    } catch (IllegalArgumentException badProperty) {
      findings.fault(String.valueOf(badProperty.getMessage()));
    }
    findings.heading("Compiler");
    checkCompiler(devices.isEmpty() ? "gfx1100" : devices.get(0).architecture());
    return devices.stream().map(Device::architecture).distinct().toList();
  }

  private void checkRuntimes(Settings settings, List<Device> devices) {
    Map<GpuLibrary, Path> installed = settings.findLibraries();
    if (installed.isEmpty()) {
      findings.fault(
          "Neither libamdhip64 nor libcuda.so.1 is installed, so the profiler does nothing here.\n"
              + "Install ROCm or NVIDIA's driver, or name the library with ROCM_PATH,"
              + " LD_LIBRARY_PATH, or the option hip-library or cuda-library.");
      return;
    }
    checkHooks(settings, installed);
    List<String> failures = new ArrayList<>();
    for (GpuRuntime runtime : ServiceLoader.load(GpuRuntime.class)) {
      Path library = installed.get(runtime.library());
      if (library != null) {
        try {
          GpuRuntime.Survey survey =
              new GpuThread("offloadprof-doctor")
                  .call(library, new GpuThread.Patience(PATIENCE), () -> runtime.survey(library));
          findings.good(runtime.library() + " " + survey.version() + ": " + library);
          survey.devices().forEach(d -> findings.good(d.name() + ", " + d.architecture()));
          devices.addAll(survey.devices());
        } catch (GpuException e) {
          failures.add(e.getMessage() + ".");
        }
      }
    }
    // One vendor's library without its GPU is harmless beside the other's with one.
    failures.forEach(devices.isEmpty() ? findings::fault : findings::note);
  }

  private void checkHooks(Settings settings, Map<GpuLibrary, Path> installed) {
    try {
      for (LoadHooks hooks : ServiceLoader.load(LoadHooks.class)) {
        LoadHooks.Session session = hooks.start(settings.path(Setting.NATIVE_DIR), Duration.ZERO);
        try {
          session.watch(installed);
        } finally {
          session.stop();
        }
        findings.good("The load hooks can be installed");
      }
    } catch (GpuException e) {
      findings.fault(e.getMessage() + ".\nWithout the hooks, pass each module to registerModule.");
    }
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
