package dev.jmhmin.maven;

import dev.jmhmin.model.Binary;
import dev.jmhmin.model.BinarySearch;
import dev.jmhmin.model.Json;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import javax.inject.Inject;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;
import org.eclipse.aether.resolution.DependencyResolutionException;

/**
 * Runs one of the binary's commands, once for the whole reactor. The subclasses are generated, each
 * with a parameter for every flag of its command.
 */
public abstract class CommandMojo extends AbstractMojo {
  /** Skip the goal. */
  @Parameter(property = "jmhmin.skip")
  private boolean skip;

  /** The jmhmin binary. Without this, JMHMIN names it, or else it is fetched. */
  @Parameter(property = "jmhmin.executable")
  private String executable;

  @Parameter(defaultValue = "${session}", readonly = true, required = true)
  private MavenSession session;

  @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
  private MojoExecution execution;

  @Inject private RepositorySystem repositories;
  @Inject private ToolchainManager toolchains;

  private Binary binary;

  /** This holds the description of the reactor while the goal runs, if a command asked for it. */
  private File modelFile;

  /** Puts the command line together, and hands it to {@link #runBinary}. */
  abstract void perform() throws IOException, InterruptedException;

  /** Gives the settings of which any one on the command line replaces the others in the pom. */
  List<String> exclusiveSettings() {
    return Collections.emptyList();
  }

  @Override
  public final void execute() throws MojoFailureException {
    // An execution in a parent pom is inherited by every module, and one run covers them all.
    Object key = "jmhmin:" + execution.getGoal() + ":" + execution.getExecutionId();
    if (Boolean.TRUE.equals(given("skip", skip))) {
      getLog().info("Skipped");
      return;
    } else if (!session.getRepositorySession().getData().set(key, null, true)) {
      getLog().info("Already done for the whole reactor");
      return;
    }
    try {
      String setting = (String) given("executable", executable);
      File file = BinarySearch.find(setting, projectFolder(), this::resolveBinary, getLog()::info);
      binary = Binary.at(file, projectFolder());
      try {
        perform();
      } finally {
        if (modelFile != null) {
          Files.delete(modelFile.toPath());
        }
      }
    } catch (IOException e) {
      throw new MojoFailureException(e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new MojoFailureException("Interrupted");
    }
  }

  /** Looks for the binary where the plugin came from, and then where the libraries come from. */
  private File resolveBinary() throws IOException {
    String[] id = BinarySearch.coordinates();
    List<RemoteRepository> remote =
        new ArrayList<>(session.getCurrentProject().getRemotePluginRepositories());
    session.getCurrentProject().getRemoteProjectRepositories().stream()
        .filter(repository -> !remote.contains(repository))
        .forEach(remote::add);
    ArtifactRequest request =
        new ArtifactRequest(new DefaultArtifact(id[0], id[1], id[3], "exe", id[2]), remote, null);
    try {
      return repositories
          .resolveArtifact(session.getRepositorySession(), request)
          .getArtifact()
          .getFile();
    } catch (ArtifactResolutionException e) {
      throw BinarySearch.notResolved(e.getMessage());
    }
  }

  /**
   * Gives a setting's value from the command line, or else the configured one. Maven's own rule is
   * the reverse, but this way the command line beats the pom as a flag beats jmhmin.toml.
   */
  final Object given(String name, Object configured) {
    String typed = onCommandLine(name);
    if (typed == null) {
      List<String> exclusive = exclusiveSettings();
      boolean isReplaced =
          exclusive.contains(dashed(name))
              && exclusive.stream().anyMatch(other -> onCommandLine(other) != null);
      return isReplaced ? null : configured;
    } else if (configured instanceof Boolean) {
      return Boolean.valueOf(typed);
    }
    return configured instanceof List ? Arrays.asList(typed.split(",")) : typed;
  }

  /**
   * Gives the folder in which Maven was started. Under {@code --projects}, Maven's top-level
   * project is merely the first of those chosen.
   */
  final File projectFolder() {
    return new File(session.getExecutionRootDirectory());
  }

  /** Adds the description of the reactor, so that the binary does not build it again. */
  final void addModel(Binary.CommandLine line) throws IOException {
    if (hidesToolchains()) {
      return;
    }
    if (modelFile == null) {
      boolean resolvesTools = line.flagsNamed(Collections.singleton("jars")).isEmpty();
      try {
        Object model =
            new MavenModel(session, repositories, toolchains, this::chosenToolchain, resolvesTools)
                .describe();
        // The description may hold secrets, and only its owner can read a temporary file.
        modelFile = Files.createTempFile("jmhmin", ".json").toFile();
        Files.write(modelFile.toPath(), Json.write(model).getBytes(StandardCharsets.US_ASCII));
      } catch (DependencyResolutionException e) {
        throw new IOException(e.getMessage(), e);
      }
    }
    line.flag("model", modelFile);
  }

  /**
   * Tells whether this goal can't see the modules' toolchains. Maven 4 shows a goal only that of
   * its own module, so the binary must then describe the reactor in a build of its own.
   */
  private boolean hidesToolchains() {
    String plugin = "org.apache.maven.plugins:maven-toolchains-plugin";
    return !session.getSystemProperties().getProperty("maven.version", "").startsWith("3.")
        && session.getProjects().stream().anyMatch(module -> module.getPlugin(plugin) != null);
  }

  private Toolchain chosenToolchain(MavenProject module) {
    MavenSession own = session.clone();
    own.setCurrentProject(module);
    return toolchains.getToolchainFromBuildContext("jdk", own);
  }

  /** Adds the flags with which the binary starts any build of its own, such as that of a base. */
  final void addBuildFlags(Binary.CommandLine line) {
    line.flags().addAll(BuildFlags.of(session));
  }

  /** Runs the command, and logs its output. */
  final void runBinary(Binary.CommandLine line) throws IOException, InterruptedException {
    List<String> results = new ArrayList<>();
    try {
      binary.run(line, System.getProperty("maven.home"), results::add, getLog()::info);
    } finally {
      results.forEach(getLog()::info);
    }
    // Later plugins can use the regex that this command prints.
    if (line.command().equals("select")) {
      for (MavenProject project : session.getProjects()) {
        project.getProperties().put("jmhmin.include", results.get(0));
      }
    }
  }

  /** Gives the value that {@code -D} sets under either spelling of a name, or null. */
  private String onCommandLine(String name) {
    String asWritten = session.getUserProperties().getProperty("jmhmin." + name);
    return session.getUserProperties().getProperty("jmhmin." + dashed(name), asWritten);
  }

  private static String dashed(String name) {
    return name.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
  }
}
