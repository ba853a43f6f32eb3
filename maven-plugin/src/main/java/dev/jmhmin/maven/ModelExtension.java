package dev.jmhmin.maven;

import dev.jmhmin.model.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.resolution.DependencyResolutionException;

/** Writes the model at the end of a build that the jmhmin binary started. */
public final class ModelExtension extends AbstractMavenLifecycleParticipant {
  private RepositorySystem repositories;
  private ToolchainManager toolchains;

  @Override
  public void afterSessionEnd(MavenSession session) throws MavenExecutionException {
    if (session.getResult().hasExceptions()) {
      return;
    }
    try {
      boolean resolvesTools = !session.getUserProperties().containsKey("jmhmin.jars");
      Object model = new MavenModel(session, repositories, toolchains, resolvesTools).describe();
      Files.write(
          Paths.get(session.getUserProperties().getProperty("jmhmin.model")),
          Json.write(model).getBytes(StandardCharsets.US_ASCII));
    } catch (IOException | DependencyResolutionException e) {
      throw new MavenExecutionException(e.getMessage(), e);
    }
  }
}
