package dev.jmhmin.maven;

import dev.jmhmin.model.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.regex.Pattern;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutionException;
import org.apache.maven.plugin.AbstractMojoExecutionException;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.resolution.DependencyResolutionException;

/** Writes the reactor's description at the end of a build that the jmhmin binary started. */
public final class ModelExtension extends AbstractMavenLifecycleParticipant {
  private static final Pattern NEEDS_A_JAR =
      Pattern.compile("module not found: |has not been packaged yet");

  private RepositorySystem repositories;
  private ToolchainManager toolchains;

  @Override
  public void afterSessionEnd(MavenSession session) throws MavenExecutionException {
    if (!session.getResult().getExceptions().stream().allMatch(e -> lacksOnlyAJar(session, e))) {
      return;
    }
    try {
      boolean resolvesTools = !session.getUserProperties().containsKey("jmhmin.jars");
      Object model =
          new MavenModel(
                  session,
                  repositories,
                  toolchains,
                  module -> ToolchainRecorder.recorded(session, module),
                  resolvesTools)
              .describe();
      Files.write(
          Paths.get(session.getUserProperties().getProperty("jmhmin.model")),
          Json.write(model).getBytes(StandardCharsets.US_ASCII));
    } catch (IOException | DependencyResolutionException e) {
      throw new MavenExecutionException(e.getMessage(), e);
    }
  }

  /**
   * Tells whether a module failed only because another is not packaged yet. Modules that test
   * another's jar can't be built before it is packaged. The other modules are still described.
   */
  private static boolean lacksOnlyAJar(MavenSession session, Throwable failure) {
    if (!(failure instanceof LifecycleExecutionException)) {
      return false;
    }
    MavenProject module = ((LifecycleExecutionException) failure).getProject();
    // With several errors, the compiler lists them only here.
    String details =
        failure.getCause() instanceof AbstractMojoExecutionException
            ? ((AbstractMojoExecutionException) failure.getCause()).getLongMessage()
            : "";
    return module != null
        && session.getProjectDependencyGraph().getUpstreamProjects(module, false).stream()
            .anyMatch(other -> !other.getPackaging().equals("pom"))
        && NEEDS_A_JAR.matcher(failure.getMessage() + details).find();
  }
}
