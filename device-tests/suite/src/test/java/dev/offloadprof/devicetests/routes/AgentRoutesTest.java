package dev.offloadprof.devicetests.routes;

import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.AnyGpu;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.examples.routes.FfmSteps;
import dev.offloadprof.examples.routes.FfmSteps.Way;
import dev.offloadprof.examples.routes.JCudaSteps;
import dev.offloadprof.examples.routes.JniSteps;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Programs with no profiler call, under the agent. Each counts once in code that goes away early,
 * and once in code that is still loaded at exit.
 */
class AgentRoutesTest {
  private static final String CUDA = TestGpu.isNvidia() ? TestGpu.architecture() : "sm_90";
  private static final int EARLY = 100;
  private static final int LATE = 300;

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  @AnyGpu
  void addressesThatAreLookedUp(Way way) {
    App app = way.isHip() ? App.in(folder) : App.in(folder).on(CUDA);
    // HIP has the functions for libraries only since 7.1.
    if (way == Way.HIP_LIBRARY || (way.isHip() && TestGpu.isNvidia())) {
      app.onMock();
    }
    String image = Steps.image(way.isHip() ? TestGpu.architecture() : CUDA);

    assertExact(app, FfmSteps.class, way, image);
  }

  @Test
  @AnyGpu
  void jcuda(@TempDir Path temporary) {
    App app = App.in(folder).on(CUDA).jvmFlag("-Djava.io.tmpdir=" + temporary);

    assertExact(app, JCudaSteps.class, Steps.image(CUDA));
  }

  @Test
  void aFatBinaryInAJniLibraryThatRegistersNoShadows(@TempDir Path build) throws IOException {
    JniLibraries libraries = new JniLibraries(build);
    Path object = libraries.compile("steps", new Mode.Pgo(), List.of());

    assertExact(App.in(folder), JniSteps.class, libraries.link("steps", object));
  }

  private void assertExact(App app, Class<?> example, Object... arguments) {
    Outcome outcome =
        new Outcome(folder, app.agent("").command(example, arguments).with(EARLY, LATE).succeed());
    Steps.assertExample(outcome, EARLY, LATE);
  }
}
