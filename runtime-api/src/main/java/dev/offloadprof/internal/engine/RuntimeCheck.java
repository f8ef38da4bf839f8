package dev.offloadprof.internal.engine;

import dev.offloadprof.internal.collect.GpuThread;
import dev.offloadprof.internal.gpu.Device;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.GpuLibrary;
import dev.offloadprof.internal.gpu.GpuRuntime;
import dev.offloadprof.internal.gpu.LoadHooks;
import dev.offloadprof.internal.settings.Setting;
import dev.offloadprof.internal.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/** Starts the GPU runtimes and the load hooks, as the profiler never would, for {@code doctor}. */
public final class RuntimeCheck {
  /** Starting a driver with many devices takes a while. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** Hears the results, as sentences. */
  public interface Listener {
    void good(String text);

    void note(String text);

    void fault(String text);
  }

  private final Listener findings;

  private RuntimeCheck(Listener findings) {
    this.findings = findings;
  }

  /** Returns the architectures of the devices that it found. */
  public static List<String> run(Listener findings) {
    List<Device> devices = new ArrayList<>();
    try {
      new RuntimeCheck(findings).checkRuntimes(Settings.of(Map.of()), devices);
    } catch (IllegalArgumentException badProperty) {
      findings.fault(String.valueOf(badProperty.getMessage()));
    }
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
}
