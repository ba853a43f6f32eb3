package dev.jmhmin.maven;

import static org.apache.maven.execution.MavenExecutionRequest.REACTOR_MAKE_BOTH;
import static org.apache.maven.execution.MavenExecutionRequest.REACTOR_MAKE_DOWNSTREAM;
import static org.apache.maven.execution.MavenExecutionRequest.REACTOR_MAKE_UPSTREAM;

import dev.jmhmin.model.Binary;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;

/** Tells the binary how this build was started, so that it builds a change's base the same way. */
final class BuildFlags {
  private BuildFlags() {}

  static List<String> of(MavenSession session) {
    MavenExecutionRequest request = session.getRequest();
    List<String> flags = Binary.flags("jdk", System.getProperty("java.home"));
    flags.addAll(Binary.flags("offline", request.isOffline()));
    flags.addAll(Binary.flags("profile", request.getActiveProfiles()));
    request.getInactiveProfiles().forEach(profile -> flags.add("--profile=!" + profile));
    File settings = request.getUserSettingsFile();
    flags.addAll(Binary.flags("settings", settings != null && settings.isFile() ? settings : null));
    File toolchains = request.getUserToolchainsFile();
    if (toolchains != null && toolchains.isFile()) {
      flags.add("--build-arg=--toolchains=" + toolchains);
    }
    UserProperties.of(session)
        .forEach((key, value) -> flags.add("--build-arg=-D" + key + "=" + value));
    flags.addAll(Binary.flags("build-arg", choiceOfModules(request)));
    return flags;
  }

  /** Gives Maven's own arguments for the part of the reactor that it was told to build. */
  private static List<String> choiceOfModules(MavenExecutionRequest request) {
    List<String> chosen = new ArrayList<>(request.getSelectedProjects());
    request.getExcludedProjects().forEach(module -> chosen.add("!" + module));
    List<String> arguments =
        Binary.flags("projects", chosen.isEmpty() ? null : String.join(",", chosen));
    arguments.addAll(Binary.flags("resume-from", request.getResumeFrom()));
    String also = request.getMakeBehavior();
    boolean both = REACTOR_MAKE_BOTH.equals(also);
    arguments.addAll(Binary.flags("also-make", both || REACTOR_MAKE_UPSTREAM.equals(also)));
    arguments.addAll(
        Binary.flags("also-make-dependents", both || REACTOR_MAKE_DOWNSTREAM.equals(also)));
    return arguments;
  }
}
