package dev.jmhmin.gradle;

import dev.jmhmin.model.Json;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.gradle.api.NamedDomainObjectCollection;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.file.FileCollection;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.testing.Test;
import org.gradle.jvm.tasks.Jar;

/** Describes one Gradle project: its code for the JVM, and the test tasks that are taken in. */
final class GradleModel {
  private final Project project;
  private final List<ModuleModel> modules = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  GradleModel(Project project, List<String> furtherTestTasks) {
    this.project = project;
    ModuleModel usual = null;
    if (project.getPluginManager().hasPlugin("org.jetbrains.kotlin.multiplatform")) {
      usual = kotlinJvmTarget();
    } else if (project.getPluginManager().hasPlugin("java")) {
      usual = javaModule();
    }
    if (usual != null) {
      modules.add(usual);
      addFurtherTests(usual, furtherTestTasks);
    }
  }

  private ModuleModel javaModule() {
    SourceSet main = sourceSets().getByName(SourceSet.MAIN_SOURCE_SET_NAME);
    return ModuleModel.of(
        project,
        CodeSet.of(project, main),
        task(Jar.class, main.getJarTaskName()),
        CodeSet.of(project, sourceSets().getByName(SourceSet.TEST_SOURCE_SET_NAME)),
        task(Test.class, "test"),
        sourceSets().findByName("jmh"));
  }

  /** Describes the first JVM target of Kotlin Multiplatform, or gives null if there is none. */
  private ModuleModel kotlinJvmTarget() {
    Object kotlin = project.getExtensions().getByName("kotlin");
    for (Object target : (Iterable<?>) CodeSet.property(kotlin, "targets")) {
      if (CodeSet.property(target, "platformType").toString().equals("jvm")) {
        NamedDomainObjectCollection<?> compilations =
            (NamedDomainObjectCollection<?>) CodeSet.property(target, "compilations");
        return ModuleModel.of(
            project,
            CodeSet.ofKotlin(project, compilations.getByName("main")),
            task(Jar.class, CodeSet.property(target, "artifactsTaskName").toString()),
            CodeSet.ofKotlin(project, compilations.getByName("test")),
            task(Test.class, CodeSet.property(target, "name") + "Test"),
            null);
      }
    }
    warnings.add("the Kotlin project " + project.getName() + " is left out: it has no JVM target");
    return null;
  }

  private void addFurtherTests(ModuleModel usual, List<String> wanted) {
    for (String name : new ArrayList<>(project.getTasks().withType(Test.class).getNames())) {
      if (name.equals(usual.test.getName())) {
        continue;
      } else if (wanted.contains(name)) {
        Test task = task(Test.class, name);
        modules.add(usual.withFurtherTests(task, sourcesOf(task)));
      } else {
        warnings.add(
            String.format(
                "the tests of the task %s in %s are left out. To take them in, pass --test-task %s,"
                    + " or add it to the plugin's testTask",
                name, project.getName(), name));
      }
    }
  }

  private CodeSet sourcesOf(Test task) {
    for (SourceSet set : sourceSets()) {
      if (set.getOutput().getClassesDirs().getFiles().stream()
          .anyMatch(task.getTestClassesDirs()::contains)) {
        return CodeSet.of(project, set);
      }
    }
    return new CodeSet(project);
  }

  private SourceSetContainer sourceSets() {
    return project.getExtensions().getByType(SourceSetContainer.class);
  }

  private <T extends Task> T task(Class<T> type, String name) {
    return project.getTasks().withType(type).getByName(name);
  }

  /** Gives all that must be built before the project can be described. */
  FileCollection code() {
    return project.files(modules.stream().map(ModuleModel::code).toArray());
  }

  /** Gives the tasks that the test tasks depend on, except those that lead to running tests. */
  List<Task> tasksBeforeTests() {
    List<Task> tasks = new ArrayList<>();
    modules.forEach(module -> tasks.addAll(module.tasksBeforeTests()));
    return tasks;
  }

  /** Gives the description as JSON, as if the build had only this project. */
  String describe(boolean resolvesTools) {
    File userProperties = new File(project.getGradle().getGradleUserHomeDir(), "gradle.properties");
    List<File> buildFiles = new ArrayList<>(Collections.singleton(userProperties));
    for (Project p = project; p != null; p = p.getParent()) {
      buildFiles.add(p.getBuildFile());
      buildFiles.add(new File(p.getProjectDir(), "gradle.properties"));
    }
    List<Object> described =
        modules.stream().map(one -> one.describe(resolvesTools)).collect(Collectors.toList());
    boolean isAndroid = modules.isEmpty() && project.getExtensions().findByName("android") != null;
    List<File> included = new ArrayList<>();
    project.getGradle().getIncludedBuilds().forEach(build -> included.add(build.getProjectDir()));
    return Json.write(
        Json.object(
            "format", 1,
            "tool", "gradle",
            "build_files", buildFiles,
            "included_builds", included,
            "warnings", warnings,
            "android_projects", Collections.nCopies(isAndroid ? 1 : 0, project.getName()),
            "modules", described));
  }
}
