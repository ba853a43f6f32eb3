package dev.jmhmin.maven;

import org.apache.maven.execution.MavenSession;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;

/**
 * Notes the JDK toolchain that the build has chosen for each module. Maven 4 tells it only while
 * one of that module's goals is running.
 */
public final class ToolchainRecorder implements MojoExecutionListener {
  private ToolchainManager toolchains;

  /** Gives the module's toolchain, or null if it uses the JDK that runs Maven. */
  static Toolchain recorded(MavenSession session, MavenProject project) {
    return (Toolchain) session.getRepositorySession().getData().get(key(project));
  }

  private static String key(MavenProject project) {
    return "jmhmin:toolchain:" + project.getId();
  }

  @Override
  public void afterMojoExecutionSuccess(MojoExecutionEvent event) {
    MavenSession session = event.getSession();
    Toolchain chosen = toolchains.getToolchainFromBuildContext("jdk", session);
    session.getRepositorySession().getData().set(key(event.getProject()), chosen);
  }

  @Override
  public void beforeMojoExecution(MojoExecutionEvent event) {}

  @Override
  public void afterExecutionFailure(MojoExecutionEvent event) {}
}
