package dev.jmhmin.gradle;

import dev.jmhmin.model.Binary;
import java.util.List;
import org.gradle.StartParameter;
import org.gradle.api.Project;

/** Has the binary build a change's base as this build was started. */
final class BaseBuild {
  private BaseBuild() {}

  static List<String> flags(Project project) {
    StartParameter start = project.getGradle().getStartParameter();
    List<String> flags = Binary.flags("jdk", System.getProperty("java.home"));
    flags.addAll(Binary.flags("offline", start.isOffline()));
    flags.add("--build-arg=--gradle-user-home=" + start.getGradleUserHomeDir());
    start.getInitScripts().forEach(script -> flags.add("--build-arg=--init-script=" + script));
    start.getExcludedTaskNames().forEach(task -> flags.add("--build-arg=--exclude-task=" + task));
    start
        .getProjectProperties()
        .forEach((key, value) -> flags.add("--build-arg=-P" + key + "=" + value));
    return flags;
  }
}
