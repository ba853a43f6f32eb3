package dev.jmhmin.gradle;

import dev.jmhmin.model.BinarySearch;
import java.io.File;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.artifacts.ConfigurationContainer;
import org.gradle.api.provider.Provider;

/**
 * Holds the binary as Gradle has resolved it, or the reason why it could not. The configuration
 * cache stores either, since a task can't resolve anything once it is loaded from there.
 */
public final class BinaryArtifact implements BinarySearch.Repositories {
  private final File file;
  private final String failure;

  private BinaryArtifact(File file, String failure) {
    this.file = file;
    this.failure = failure;
  }

  /** Gives the artifact once it is asked for. Nothing is fetched if the user names a binary. */
  static Provider<BinaryArtifact> of(Project project, Provider<String> executable) {
    Provider<String> named =
        executable.orElse(project.getProviders().environmentVariable("JMHMIN"));
    return project.provider(
        () -> {
          try {
            return new BinaryArtifact(named.getOrElse("").isEmpty() ? resolve(project) : null, "");
          } catch (IOException e) {
            return new BinaryArtifact(null, e.getMessage());
          }
        });
  }

  /** Looks for the binary where the plugins come from, and then where the libraries come from. */
  private static File resolve(Project project) throws IOException {
    String notation = String.join(":", BinarySearch.coordinates()) + "@exe";
    Set<ConfigurationContainer> places = new LinkedHashSet<>();
    for (Project above = project; above != null; above = above.getParent()) {
      places.add(above.getBuildscript().getConfigurations());
    }
    places.add(project.getConfigurations());
    String reason = null;
    for (ConfigurationContainer place : places) {
      try {
        return place
            .detachedConfiguration(project.getDependencies().create(notation))
            .getSingleFile();
      } catch (GradleException | IllegalStateException e) {
        reason = reason != null ? reason : (e.getCause() != null ? e.getCause() : e).getMessage();
      }
    }
    throw BinarySearch.notResolved(reason);
  }

  @Override
  public File resolveBinary() throws IOException {
    if (file == null) {
      throw new IOException(failure);
    }
    return file;
  }
}
