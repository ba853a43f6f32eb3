package dev.jmhmin.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.function.Function;
import org.gradle.api.DefaultTask;
import org.gradle.api.Project;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/** Builds and describes one project. Gradle lets only a project's own tasks resolve its jars. */
@DisableCachingByDefault(because = "Its output holds this machine's paths")
public abstract class DescribeTask extends DefaultTask {
  @Input
  public abstract Property<String> getModel();

  @Classpath
  public abstract ConfigurableFileCollection getCode();

  @OutputFile
  public abstract RegularFileProperty getFile();

  /** Adds such a task to each Java project from this one down, and gives their files. */
  static ConfigurableFileCollection register(
      Project root,
      String name,
      Provider<Boolean> resolvesTools,
      Function<Project, Provider<File>> file) {
    ConfigurableFileCollection files = root.files();
    root.allprojects(
        project ->
            project
                .getPluginManager()
                .withPlugin(
                    "java",
                    applied -> {
                      if (project.getTasks().getNames().contains(name)) {
                        // The plugin is applied to a project above this one too.
                        files.from(project.getTasks().named(name));
                        return;
                      }
                      files.from(
                          project
                              .getTasks()
                              .register(
                                  name,
                                  DescribeTask.class,
                                  task -> {
                                    task.getModel()
                                        .set(
                                            project.provider(
                                                () ->
                                                    new GradleModel(project)
                                                        .describe(resolvesTools.get())));
                                    task.getCode()
                                        .from(
                                            project.provider(
                                                () -> new GradleModel(project).code()));
                                    task.getFile().fileProvider(file.apply(project));
                                  }));
                    }));
    return files;
  }

  @TaskAction
  public void describe() throws IOException {
    // The time makes the file change whenever the code has, which is how later tasks can tell.
    String stamped =
        "{\"described_at\":" + System.currentTimeMillis() + "," + getModel().get().substring(1);
    Files.write(getFile().get().getAsFile().toPath(), stamped.getBytes(StandardCharsets.US_ASCII));
  }
}
