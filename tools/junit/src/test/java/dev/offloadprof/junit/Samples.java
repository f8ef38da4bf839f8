package dev.offloadprof.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.offloadprof.examples.Gpu;
import dev.offloadprof.mock.MockControl;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Tests as a user would write them. {@link ProfileKernelsTest} runs them in a JVM of their own. */
final class Samples {
  private static final int THEN_LINE = 12;
  private static final int ELSE_LINE = 14;

  private Samples() {}

  /** Runs the named classes on four threads. */
  public static void main(String[] classes) {
    LauncherDiscoveryRequestBuilder request =
        LauncherDiscoveryRequestBuilder.request()
            .configurationParameter("junit.jupiter.execution.parallel.enabled", "true")
            .configurationParameter("junit.jupiter.execution.parallel.mode.default", "concurrent")
            .configurationParameter("junit.jupiter.execution.parallel.config.strategy", "fixed")
            .configurationParameter(
                "junit.jupiter.execution.parallel.config.fixed.parallelism", "4");
    for (String name : classes) {
      request.selectors(selectClass(name));
    }
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create().execute(request.build(), listener);
    TestExecutionSummary summary = listener.getSummary();
    PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
    summary.printFailuresTo(out, 3);
    out.printf(
        "%d passed, %d failed%n", summary.getTestsSucceededCount(), summary.getTotalFailureCount());
  }

  private static final class Device {
    static final Gpu GPU = Gpu.hip().orElseThrow();
    static final long MODULE = GPU.loadModule(image());
    static final long OUT = GPU.allocate(1024);

    static byte[] image() {
      try {
        return Files.readAllBytes(Path.of(System.getProperty("image")));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    static void below(int n, int limit) {
      GPU.launch(MODULE, "below", n, OUT, n, limit);
      GPU.synchronize();
    }
  }

  /** The pause leaves other tests time to disturb the counts, if they can. */
  private static void countsOnlyItself(int limit, KernelCounts counts) throws InterruptedException {
    Device.below(100, limit);
    Thread.sleep(30);
    assertThat(counts.line("shapes.cu", THEN_LINE)).isEqualTo(limit);
    assertThat(counts.line("resources/shapes.cu", ELSE_LINE)).isEqualTo(100 - limit);
  }

  @ProfileKernels
  static class WholeClass {
    @BeforeAll
    static void warmUp() {
      Device.below(7, 3);
    }

    @RepeatedTest(4)
    void counts(RepetitionInfo repetition, KernelCounts counts) throws InterruptedException {
      countsOnlyItself(repetition.getCurrentRepetition(), counts);
    }
  }

  static class OneMethod {
    @ProfileKernels
    @RepeatedTest(4)
    void counts(RepetitionInfo repetition, KernelCounts counts) throws InterruptedException {
      countsOnlyItself(10 * repetition.getCurrentRepetition(), counts);
    }

    @RepeatedTest(8)
    void doesNotAskForCounts() throws InterruptedException {
      Thread.sleep(10);
      Device.below(50, 25);
    }
  }

  @ProfileKernels
  static class Questions {
    @BeforeEach
    void onlyTheThenSide() {
      Device.below(10, 10);
    }

    @Test
    void functions(KernelCounts counts) {
      counts.assertRan("below");
      counts.assertRan("blas::twice");
      counts.assertRan("blas::twice<int>");
      counts.assertDidNotRun("blas::twice<float>(float)");
      counts.assertDidNotRun("negated");
      counts.assertDidNotRun("_ZL7negatedi");
      assertThatThrownBy(() -> counts.assertRan("idle"))
          .hasMessage("idle did not run in this test.");
      assertThatThrownBy(() -> counts.assertDidNotRun("below"))
          .hasMessage("below ran in this test.");
      assertThatThrownBy(() -> counts.assertDidNotRun("belo"))
          .hasMessageContainingAll("no function 'belo'", "below", "blas::twice<int>");
    }

    @Test
    void lines(KernelCounts counts) {
      counts.assertLineRan("shapes.cu", THEN_LINE);
      counts.assertLineDidNotRun("shapes.cu", ELSE_LINE);
      assertThatThrownBy(() -> counts.assertLineRan("shapes.cu", ELSE_LINE))
          .hasMessage("shapes.cu:14 did not run in this test.");
      assertThatThrownBy(() -> counts.assertLineDidNotRun("shapes.cu", THEN_LINE))
          .hasMessage("shapes.cu:12 ran 10 times in this test.");
      assertThatThrownBy(() -> counts.assertLineDidNotRun("shapes.cu", 4))
          .hasMessageEndingWith("shapes.cu:4 holds no device code.");
      assertThatThrownBy(() -> counts.assertLineDidNotRun("apes.cu", THEN_LINE))
          .hasMessageContainingAll("no source 'apes.cu'", "/shapes.cu");
    }

    @Test
    void laterCallsSeeLaterLaunches(KernelCounts counts) {
      assertThat(counts.snapshot().counts("below")).startsWith(Gpu.threadsFor(10));
      Device.below(10, 0);
      assertThat(counts.snapshot().counts("below")).startsWith(2 * Gpu.threadsFor(10));
    }
  }

  @ProfileKernels
  static class NothingLoaded {
    @Test
    void asks(KernelCounts counts) {
      counts.assertDidNotRun("below");
    }
  }

  @ProfileKernels
  static class Unreadable {
    @Test
    void asks(KernelCounts counts) {
      Device.below(10, 10);
      MockControl.find().inject("hsa_memory_copy=fail");
      counts.assertDidNotRun("below");
    }
  }

  @ProfileKernels
  static class TooEarly {
    @BeforeAll
    static void asks(KernelCounts counts) {
      counts.assertRan("below");
    }

    @Test
    void neverRuns() {}
  }
}
