package dev.jmhmin.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.gradle.api.DefaultTask;
import org.gradle.api.Project;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.TaskContainer;
import org.gradle.work.DisableCachingByDefault;

/** Builds and describes one project. Gradle lets only a project's own tasks resolve its jars. */
@DisableCachingByDefault(because = "Its output holds this machine's paths")
public abstract class DescribeTask extends DefaultTask {
  /** Holds the description. It is not an input, since Gradle would write that into its history. */
  @Internal
  public abstract Property<String> getModel();

  /** If this is set, the store gets the description, and the file gets only a checksum. */
  @Internal
  public abstract Property<ModelStore> getStore();

  /** Holds all that must be built before the project can be described. */
  @Classpath
  public abstract ConfigurableFileCollection getCode();

  /** Holds the file that gets the description or its checksum. */
  @OutputFile
  public abstract RegularFileProperty getFile();

  /**
   * Adds such a task to each project from this one down, and gives their files. Without a store,
   * which may be null, the files hold the descriptions themselves.
   */
  static ConfigurableFileCollection register(
      Project root,
      String name,
      Provider<Boolean> resolvesTools,
      Provider<List<String>> testTasks,
      Provider<ModelStore> store,
      Function<Project, Provider<File>> file) {
    ConfigurableFileCollection files = root.files();
    root.allprojects(
        project -> {
          TaskContainer tasks = project.getTasks();
          // The plugin may be applied to a project above this one too.
          if (!tasks.getNames().contains(name)) {
            tasks.register(
                name,
                DescribeTask.class,
                task -> task.setUp(resolvesTools, testTasks, store, file.apply(project)));
          }
          files.from(tasks.named(name));
        });
    return files;
  }

  /** Gives the further test tasks that a Gradle property names, if it is set. */
  static Provider<List<String>> testTasksInProperty(Project project) {
    return project
        .getProviders()
        .gradleProperty("jmhmin.testTask")
        .map(names -> Arrays.asList(names.split(",")));
  }

  private void setUp(
      Provider<Boolean> resolvesTools,
      Provider<List<String>> testTasks,
      Provider<ModelStore> store,
      Provider<File> file) {
    Project project = getProject();
    Provider<GradleModel> model = project.provider(() -> new GradleModel(project, testTasks.get()));
    getModel().set(project.provider(() -> model.get().describe(resolvesTools.get())));
    getCode().from(project.provider(() -> model.get().code()));
    dependsOn(project.provider(() -> model.get().tasksBeforeTests()));
    getFile().fileProvider(file);
    getOutputs().upToDateWhen(task -> false);
    if (store != null) {
      getStore().set(store);
      usesService(store);
    }
  }

  @TaskAction
  public void describe() throws IOException {
    File file = getFile().get().getAsFile();
    String content = getModel().get();
    if (getStore().isPresent()) {
      getStore().get().descriptions.put(file, content);
      content = checksum(content);
    }
    Files.write(file.toPath(), content.getBytes(StandardCharsets.US_ASCII));
  }

  /**
   * Gives a text that changes with the description and with the code. By it, Gradle tells whether a
   * later task is up to date.
   */
  private String checksum(String description) {
    StringBuilder facts = new StringBuilder(description);
    for (File file : getCode().getAsFileTree()) {
      facts.append(file).append(file.length()).append(' ').append(file.lastModified());
    }
    return UUID.nameUUIDFromBytes(facts.toString().getBytes(StandardCharsets.UTF_8)).toString();
  }
}
