package dev.offloadprof.maven;

import dev.offloadprof.mock.MockMachine;
import dev.offloadprof.mock.MockRuntimes;
import java.io.File;
import java.io.IOException;
import java.util.Optional;
import org.apache.maven.plugins.annotations.Parameter;

/** The goals that the switch for the mock GPU changes. */
@SuppressWarnings("NullAway.Init") // Maven sets the parameters.
abstract class MockableMojo extends OffloadprofMojo {
  /** Runs the tests' kernels on the CPU, through a mock of HIP and CUDA. */
  @Parameter(property = PROPERTY + "mock", defaultValue = "false")
  private boolean mock;

  /** For the mock's files. The modules of a build share it, so one can test another's kernels. */
  @Parameter(
      property = PROPERTY + "mockDirectory",
      defaultValue = "${session.topLevelProject.build.directory}/offloadprof-mock")
  private File mockDirectory;

  /** The mock, set up; empty if the switch is off. */
  final Optional<MockRuntimes> mock() throws IOException {
    return mock ? Optional.of(MockMachine.prepare(mockDirectory.toPath())) : Optional.empty();
  }
}
