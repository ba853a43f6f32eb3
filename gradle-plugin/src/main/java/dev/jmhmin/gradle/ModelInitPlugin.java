package dev.jmhmin.gradle;

import java.io.File;
import java.util.Collections;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.FileCollection;
import org.gradle.api.invocation.Gradle;

/**
 * Makes a build that the jmhmin binary started write its projects' descriptions, or the outcomes of
 * its tests.
 */
public final class ModelInitPlugin implements Plugin<Gradle> {
  @Override
  public void apply(Gradle gradle) {
    // An included build, or buildSrc, is only a dependency.
    if (gradle.getParent() != null) {
      return;
    }
    String outcomes = System.getenv("JMHMIN_OUTCOMES");
    if (outcomes == null) {
      gradle.projectsEvaluated(unused -> register(gradle.getRootProject()));
    } else {
      gradle.projectsEvaluated(
          unused ->
              gradle.allprojects(project -> TestOutcomes.record(project, new File(outcomes))));
    }
  }

  private static void register(Project root) {
    File folder = new File(System.getenv("JMHMIN_MODELS"));
    FileCollection models =
        DescribeTask.register(
            root,
            "jmhminDescribeForBinary",
            root.provider(() -> !root.hasProperty("jmhmin.jars")),
            DescribeTask.testTasksInProperty(root).orElse(Collections.emptyList()),
            null,
            project ->
                root.provider(
                    () -> new File(folder, project.getPath().replace(':', '+') + ".json")));
    root.getTasks().register("jmhminDescribeAll", task -> task.dependsOn(models));
  }
}
