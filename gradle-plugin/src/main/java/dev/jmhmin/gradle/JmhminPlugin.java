package dev.jmhmin.gradle;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Collections;
import java.util.Map;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.Directory;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.RegularFile;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskContainer;
import org.gradle.api.tasks.TaskProvider;

/**
 * Adds the {@code jmhmin} block and a task for each command. The tasks cover the project that the
 * plugin is applied to, and the projects below it.
 */
public final class JmhminPlugin implements Plugin<Project> {
  @Override
  public void apply(Project project) {
    JmhminExtension block = project.getExtensions().create("jmhmin", JmhminExtension.class);
    block.getOut().convention(inBuildFolder(project, "jmhmin").map(File::getPath));
    describeProjects(project, block);
    registerTasks(project.getTasks(), new Settings(block, project.getProviders()));
    orderTasks(project.getTasks());
    trackSelection(project, block);
  }

  /** Has every task that needs compiled classes wait for them, and get their description. */
  private static void describeProjects(Project project, JmhminExtension block) {
    Provider<String> jars =
        project.getProviders().gradleProperty("jmhmin.jars").orElse(block.getJars());
    Provider<ModelStore> store = ModelStore.of(project);
    FileCollection checksums =
        DescribeTask.register(
            project,
            "jmhminDescribe",
            jars.map(given -> false).orElse(true),
            DescribeTask.testTasksInProperty(project)
                .orElse(block.getTestTask())
                .orElse(Collections.emptyList()),
            store,
            described -> inBuildFolder(described, "tmp/jmhmin/model.checksum"));
    project
        .getTasks()
        .withType(CompiledCodeTask.class)
        .configureEach(
            task -> {
              task.getModelChecksums().from(checksums);
              task.getModelStore().set(store);
              task.usesService(store);
            });
  }

  private static void registerTasks(TaskContainer tasks, Settings settings) {
    // This also holds for a task of these types that a build script registers.
    tasks
        .withType(CommandTask.class)
        .configureEach(
            task -> {
              task.setGroup("jmhmin");
              task.getBinaryArtifact()
                  .value(BinaryArtifact.of(task.getProject(), task.getExecutable()))
                  .finalizeValueOnRead();
              settings.connect(CommonSettings.class, task);
            });
    for (Map.Entry<String, Class<? extends CommandTask>> entry : Tasks.byName().entrySet()) {
      tasks.register(
          entry.getKey(),
          entry.getValue(),
          task -> {
            task.setDefaultDescription();
            settings.connect(entry.getValue(), task);
          });
    }
  }

  /**
   * Puts each task that reads results after those that write them. With the configuration cache,
   * Gradle would otherwise run them at the same time.
   */
  private static void orderTasks(TaskContainer tasks) {
    tasks.named("jmhRun").configure(task -> task.dependsOn("jmhMinimise"));
    tasks.named("jmhEvaluate").configure(task -> task.mustRunAfter("jmhMinimise"));
    tasks.named("jmhContestSample").configure(task -> task.mustRunAfter("jmhMinimise"));
    tasks.named("jmhContestRun").configure(task -> task.mustRunAfter("jmhContestSample"));
    tasks.named("jmhCompare").configure(task -> task.mustRunAfter("jmhMerge"));
    tasks.named("jmhContestRank").configure(task -> task.mustRunAfter("jmhMerge"));
    tasks.named("jmhReport").configure(task -> task.mustRunAfter("jmhMerge", "jmhCompare"));
    Map<String, Class<? extends CommandTask>> writers = Tasks.byName();
    writers.values().removeIf(type -> !CompiledCodeTask.class.isAssignableFrom(type));
    for (String name : Tasks.byName().keySet()) {
      if (!writers.containsKey(name)) {
        tasks.named(name).configure(task -> task.mustRunAfter(writers.keySet().toArray()));
      }
    }
  }

  /** Lets jmhMinimise be up to date, and offers its regex as {@code jmhmin.include}. */
  private static void trackSelection(Project project, JmhminExtension block) {
    Directory folder = project.getLayout().getProjectDirectory();
    TaskProvider<MinimiseTask> minimise =
        project.getTasks().named("jmhMinimise", MinimiseTask.class);
    minimise.configure(
        task -> {
          task.getIncludeFile().set(folder.file(task.getOut().map(out -> out + "/include.txt")));
          task.getOutputs().upToDateWhen(self -> ((MinimiseTask) self).dependsOnInputsAlone());
        });
    block
        .getInclude()
        .value(minimise.flatMap(MinimiseTask::getIncludeFile).map(JmhminPlugin::firstLine))
        .disallowChanges();
  }

  private static Provider<File> inBuildFolder(Project project, String path) {
    return project.getLayout().getBuildDirectory().file(path).map(RegularFile::getAsFile);
  }

  private static String firstLine(RegularFile file) {
    try {
      return Files.readAllLines(file.getAsFile().toPath(), StandardCharsets.UTF_8).get(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
