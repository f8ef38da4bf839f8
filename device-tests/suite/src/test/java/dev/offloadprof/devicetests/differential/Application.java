package dev.offloadprof.devicetests.differential;

import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.examples.NativeApi;
import dev.offloadprof.mock.MockRuntimes;
import dev.offloadprof.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The two builds of steps.c.
 *
 * @param program linked with LLVM 23's collector
 * @param library for a JVM that has ours
 */
record Application(MockRuntimes mock, Path program, Path library) {
  private static final String DEVICES = Rig.GPU + "," + Rig.GPU;

  /** Only the device's profiles are left in the folder. */
  Outcome underLlvm(Path folder, String pattern, String script) throws IOException {
    Command.Result result =
        Command.of(program, script)
            .in(Files.createDirectories(folder))
            .env("LD_LIBRARY_PATH", mock.folder())
            .env("MOCK_GPU_HIP_DEVICES", DEVICES)
            .env("LLVM_PROFILE_FILE", pattern)
            .succeed();
    Outcome outcome = new Outcome(folder, result);
    for (Path profile : outcome.profiles()) {
      if (!profile.getFileName().toString().startsWith(Rig.GPU)) {
        Files.delete(profile);
      }
    }
    return outcome;
  }

  /** Fails if anything is logged. */
  Outcome underOurs(Path folder, String pattern, String script) throws IOException {
    String path = library.toString();
    return App.in(Files.createDirectories(folder))
        .env("LD_LIBRARY_PATH", mock.folder())
        .env("MOCK_GPU_HIP_DEVICES", DEVICES)
        .env("LLVM_PROFILE_FILE", pattern)
        .option("naming", "arch")
        .run(
            session -> {
              session.profiler();
              NativeApi.load(List.of(path)).orElseThrow().call("run_steps", script);
            });
  }
}
