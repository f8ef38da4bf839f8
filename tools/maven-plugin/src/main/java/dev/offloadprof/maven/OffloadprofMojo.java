package dev.offloadprof.maven;

import dev.offloadprof.format.internal.shared.FileErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.maven.model.ConfigurationContainer;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.descriptor.MojoDescriptor;
import org.apache.maven.plugins.annotations.Parameter;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** What every goal does: refuse a misspelt setting, and turn failures into Maven's. */
@SuppressWarnings("NullAway.Init") // Maven sets the parameters.
abstract class OffloadprofMojo extends AbstractMojo {
  /** Maven hands -D properties to the tests, where "offloadprof." belongs to the profiler. */
  static final String PROPERTY = "offloadprof-maven.";

  static final String PROFILE_DIRECTORY = "${project.build.directory}/offloadprof";

  @Parameter(defaultValue = "${mojoExecution}", readonly = true)
  private MojoExecution execution;

  abstract void run() throws IOException, MojoFailureException;

  @Override
  public final void execute() throws MojoExecutionException, MojoFailureException {
    try {
      refuseUnknownSettings();
      run();
    } catch (IOException e) {
      throw new MojoExecutionException(FileErrors.describe(e), e);
    } catch (IllegalArgumentException e) {
      throw new MojoExecutionException(e.getMessage(), e);
    }
  }

  /** The coverage builds that {@code compile} has made for this project in this run of Maven. */
  @SuppressWarnings("unchecked") // Maven's map is raw.
  final Set<Path> coverageImages() {
    return (Set<Path>)
        getPluginContext().computeIfAbsent("coverageImages", absent -> new TreeSet<Path>());
  }

  /** Maven passes over them, and a misspelt minimum would be a check that cannot fail. */
  private void refuseUnknownSettings() {
    Set<String> known = new TreeSet<>();
    for (MojoDescriptor goal : execution.getMojoDescriptor().getPluginDescriptor().getMojos()) {
      goal.getParameters().stream()
          .filter(parameter -> parameter.isEditable())
          .forEach(parameter -> known.add(parameter.getName()));
    }
    for (Xpp3Dom setting : settings()) {
      if (!known.contains(setting.getName())) {
        throw new IllegalArgumentException(
            "Unknown setting <%s>. The settings are: %s."
                .formatted(setting.getName(), String.join(", ", known)));
      }
    }
  }

  /** What the POM gives the plugin, in all its executions. */
  final List<Xpp3Dom> settings() {
    List<ConfigurationContainer> places = new ArrayList<>(execution.getPlugin().getExecutions());
    places.add(execution.getPlugin());
    List<Xpp3Dom> settings = new ArrayList<>();
    for (ConfigurationContainer place : places) {
      if (place.getConfiguration() instanceof Xpp3Dom configuration) {
        settings.addAll(List.of(configuration.getChildren()));
      }
    }
    return settings;
  }
}
