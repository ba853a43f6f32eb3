package dev.jmhmin.gradle;

import dev.jmhmin.model.Json;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.invocation.Gradle;
import org.gradle.api.tasks.TaskProvider;

/** Adds the task that writes the model, to a build that the jmhmin binary started. */
public final class ModelInitPlugin implements Plugin<Gradle> {
  @Override
  public void apply(Gradle gradle) {
    // An included build, or buildSrc, is only a dependency.
    if (gradle.getParent() == null) {
      gradle.projectsEvaluated(unused -> register(gradle.getRootProject()));
    }
  }

  private static void register(Project root) {
    List<Object> modules = Collections.synchronizedList(new ArrayList<>());
    List<File> buildFiles = new ArrayList<>();
    List<TaskProvider<Task>> parts = new ArrayList<>();
    for (Project project : root.getAllprojects()) {
      buildFiles.add(project.getBuildFile());
      buildFiles.add(project.file("gradle.properties"));
      if (project.getPlugins().hasPlugin("java")) {
        // Gradle lets only a project's own tasks resolve its dependencies.
        GradleModel model = new GradleModel(project);
        parts.add(
            project
                .getTasks()
                .register(
                    "jmhminDescribeModule",
                    task ->
                        task.dependsOn(model.inputs())
                            .doLast(unused -> modules.add(model.describe()))));
      }
    }
    buildFiles.add(new File(root.getGradle().getGradleUserHomeDir(), "gradle.properties"));
    Object model =
        Json.object("format", 1, "tool", "gradle", "build_files", buildFiles, "modules", modules);
    File file = new File(System.getenv("JMHMIN_MODEL"));
    root.getTasks()
        .register("jmhminDescribe", task -> task.dependsOn(parts).doLast(t -> write(model, file)));
  }

  private static void write(Object model, File file) {
    try {
      Files.write(file.toPath(), Json.write(model).getBytes(StandardCharsets.US_ASCII));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
