package dev.offloadprof.maven;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.offloadprof.ProfilerOptions;
import dev.offloadprof.mock.MockMachine;
import dev.offloadprof.mock.MockRuntimes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.jspecify.annotations.Nullable;

/** Adds the profiler's agent to the property that holds the arguments of the tests' JVM. */
@Mojo(name = "prepare-agent", defaultPhase = LifecyclePhase.INITIALIZE, threadSafe = true)
@SuppressWarnings("NullAway.Init") // Maven sets the parameters.
public final class PrepareAgentMojo extends MockableMojo {
  /** Where the tests leave their profiles. */
  @Parameter(property = PROPERTY + "profileDirectory", defaultValue = PROFILE_DIRECTORY)
  private File profileDirectory;

  /** The property to set. What it holds already, such as JaCoCo's agent, stays. */
  @Parameter(property = PROPERTY + "propertyName", defaultValue = "argLine")
  private String propertyName;

  /** The profiler's options, by name. */
  @Parameter private Map<String, @Nullable String> options = Map.of();

  /** Whether the counts add to those of earlier builds, which are deleted otherwise. */
  @Parameter(property = PROPERTY + "append", defaultValue = "false")
  private boolean append;

  /** Leaves the profiler's agent out. */
  @Parameter(property = PROPERTY + "skip", defaultValue = "false")
  private boolean skip;

  @Parameter(defaultValue = "${project}", readonly = true)
  private MavenProject project;

  @Parameter(defaultValue = "${session}", readonly = true)
  private MavenSession session;

  @Parameter(defaultValue = "${plugin.artifactMap}", readonly = true)
  private Map<String, Artifact> pluginArtifacts;

  @Override
  void run() throws IOException {
    Properties properties = project.getProperties();
    String others = properties.getProperty(propertyName, "");
    Optional<MockRuntimes> mock = mock();
    if (mock.isPresent()) {
      getLog().info("The tests run on a mock GPU, which simulates their kernels on the CPU.");
      others = AgentArguments.addOnce(others, MockMachine.jvmArgument(mock.get(), architectures()));
    }
    if (skip) {
      // Surefire hands the JVM "@{argLine}" as it is if there is no such property.
      properties.setProperty(propertyName, others);
      return;
    }
    Path jar =
        requireNonNull(pluginArtifacts.get("dev.offloadprof:offloadprof-all")).getFile().toPath();
    String arguments = AgentArguments.add(others, jar, profilerOptions());
    if (!append) {
      ProfileDirectory.deleteOlderThan(
          profileDirectory.toPath(), session.getRequest().getStartTime().toInstant());
    }
    properties.setProperty(propertyName, arguments);
    getLog().info(propertyName + " set to " + arguments);
    if (session.getUserProperties().containsKey(propertyName)) {
      getLog().warn("-D" + propertyName + " overrides this, so the tests run without the agent.");
    }
  }

  /** Those that this project compiles for. They are a setting of another goal. */
  private List<String> architectures() {
    List<String> names = new ArrayList<>();
    for (Xpp3Dom setting : settings()) {
      if (setting.getName().equals("architectures")) {
        names.add(setting.getValue());
        Stream.of(setting.getChildren()).forEach(child -> names.add(child.getValue()));
      }
    }
    for (Properties source : List.of(session.getUserProperties(), project.getProperties())) {
      names.add(source.getProperty(PROPERTY + "architectures"));
    }
    return names.stream()
        .filter(Objects::nonNull)
        .flatMap(text -> Stream.of(text.split(",", -1)))
        .map(String::strip)
        .filter(name -> name.matches("(gfx|sm_)[\\w:+-]+"))
        .distinct()
        .toList();
  }

  private ProfilerOptions profilerOptions() {
    if (options.containsKey("file")) {
      throw new IllegalArgumentException(
          "Set <profileDirectory> in place of the option <file>, so that reports find the files.");
    }
    // With %m, forked JVMs add to one file for each code object.
    ProfilerOptions all =
        ProfilerOptions.defaults()
            .withFile(profileDirectory.toString().replace("%", "%%") + "/tests-%m.profraw");
    for (Map.Entry<String, @Nullable String> option : options.entrySet()) {
      all = all.with(option.getKey(), requireNonNullElse(option.getValue(), ""));
    }
    return all;
  }
}
