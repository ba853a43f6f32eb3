package dev.jmhmin.gradle;

import dev.jmhmin.model.Json;
import dev.jmhmin.model.Tools;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.artifacts.Dependency;
import org.gradle.api.file.FileCollection;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.TaskDependency;
import org.gradle.api.tasks.testing.Test;
import org.gradle.api.tasks.testing.junit.JUnitOptions;
import org.gradle.api.tasks.testing.junitplatform.JUnitPlatformOptions;
import org.gradle.api.tasks.testing.testng.TestNGOptions;
import org.gradle.jvm.tasks.Jar;

/** Describes one test task as a module, with the production code that is built beside it. */
final class ModuleModel {
  final Test test;

  private final Project project;
  private final String name;
  private final CodeSet tests;

  /** This is the code that the tests are for. It may belong to another module. */
  private final CodeSet tested;

  private CodeSet main;
  private Set<File> archives = Collections.emptySet();

  /** This is the source set jmh, or null if the module has none. */
  private SourceSet benchmarks;

  private ModuleModel(Project project, String name, Test test, CodeSet tests, CodeSet tested) {
    this.project = project;
    this.name = name;
    this.test = test;
    this.tests = tests;
    this.tested = tested;
    main = new CodeSet(project);
  }

  /** Describes the production code with its usual tests. {@code benchmarks} may be null. */
  static ModuleModel of(
      Project project, CodeSet main, Jar jar, CodeSet tests, Test test, SourceSet benchmarks) {
    boolean isRoot = project.getPath().equals(":");
    String name = isRoot ? project.getName() : project.getPath().substring(1).replace(':', '-');
    ModuleModel module = new ModuleModel(project, name, test, tests, main);
    module.main = main;
    module.archives = Collections.singleton(jar.getArchiveFile().get().getAsFile());
    module.benchmarks = benchmarks;
    return module;
  }

  /** Describes further tests of this module's code, as a module that has nothing else. */
  ModuleModel withFurtherTests(Test task, CodeSet code) {
    return new ModuleModel(project, name + "-" + task.getName(), task, code, main);
  }

  /** Gives all that must be built before the module can be described. */
  FileCollection code() {
    return project.files(
        test.getClasspath(), test.getTestClassesDirs(), main.output, benchmarkClasspath());
  }

  /**
   * Gives the tasks that the test task depends on, such as one that makes its data. Those that lead
   * to running tests are left out.
   */
  List<Task> tasksBeforeTests() {
    TaskDependency named = project.files().builtBy(test.getDependsOn()).getBuildDependencies();
    List<Task> tasks = new ArrayList<>(named.getDependencies(test));
    tasks.removeIf(task -> runsTests(task, new HashSet<>()));
    return tasks;
  }

  private static boolean runsTests(Task task, Set<Task> seen) {
    return task instanceof Test
        || "jmhmin".equals(task.getGroup())
        || seen.add(task)
            && task.getTaskDependencies().getDependencies(task).stream()
                .anyMatch(earlier -> runsTests(earlier, seen));
  }

  private FileCollection benchmarkClasspath() {
    return benchmarks == null ? project.files() : benchmarks.getRuntimeClasspath();
  }

  Map<String, Object> describe(boolean resolvesTools) {
    Set<File> resources = new LinkedHashSet<>(main.resources);
    resources.addAll(tests.resources);
    Set<File> none = Collections.emptySet();
    return Json.object(
        "name", name,
        "folder", project.getProjectDir(),
        "build_folder", project.getLayout().getBuildDirectory().get().getAsFile(),
        "sources", main.sources,
        "test_sources", tests.sources,
        "resources", resources,
        "classes", main.output.getFiles(),
        "test_classes", test.getTestClassesDirs().getFiles(),
        "benchmark_sources", benchmarks == null ? none : benchmarks.getAllSource().getSrcDirs(),
        "benchmark_classes",
            benchmarks == null ? none : benchmarks.getOutput().getClassesDirs().getFiles(),
        "benchmark_needs", benchmarkClasspath().getFiles(),
        "archives", archives,
        "classpath", test.getClasspath().getFiles(),
        "test_only",
            test.getClasspath().minus(tested.runtimeClasspath).minus(tested.output).getFiles(),
        "jdk", jdk(),
        "encoding", tested.encoding(),
        "release", tested.release(),
        "main_javac", main.javacSettings(),
        "test_javac", tests.javacSettings(),
        "about", metadata(),
        "working_folder", test.getWorkingDir(),
        "jvm_args", test.getAllJvmArgs(),
        "environment", addedEnvironment(),
        "uses_module_path", usesModulePath(),
        "filter", filter(),
        "tools", resolvesTools ? toolJars() : Collections.emptyMap());
  }

  /** Before Gradle 8, a test task has a launcher only if the build names a toolchain. */
  private File jdk() {
    if (test.getJavaLauncher().isPresent()) {
      return test.getJavaLauncher().get().getMetadata().getInstallationPath().getAsFile();
    }
    return test.getExecutable() == null
        ? new File(System.getProperty("java.home"))
        : new File(test.getExecutable()).getAbsoluteFile().getParentFile().getParentFile();
  }

  /** Gradle uses the module path only for tests that are a Java module themselves. */
  private boolean usesModulePath() {
    return test.getModularity().getInferModulePath().get()
        && tests.sources.stream().anyMatch(folder -> new File(folder, "module-info.java").isFile());
  }

  private Map<String, Object> metadata() {
    String group = project.getGroup().toString();
    String version = project.getVersion().toString();
    return Json.object(
        "group", group.isEmpty() ? null : group,
        "version", version.equals(Project.DEFAULT_VERSION) ? null : version,
        "description", project.getDescription());
  }

  /** Gives the variables that the build adds. The others are inherited, and may hold secrets. */
  private Map<String, String> addedEnvironment() {
    Map<String, String> added = new LinkedHashMap<>();
    test.getEnvironment().forEach((name, value) -> added.put(name, String.valueOf(value)));
    // Through System.getenv(), any variable would invalidate the configuration cache.
    new ProcessBuilder().environment().forEach(added::remove);
    return added;
  }

  private Map<String, Object> filter() {
    Set<String> tags = Collections.emptySet();
    Set<String> notTags = Collections.emptySet();
    Set<String> engines = Collections.emptySet();
    Set<String> notEngines = Collections.emptySet();
    if (test.getOptions() instanceof JUnitPlatformOptions) {
      engines = ((JUnitPlatformOptions) test.getOptions()).getIncludeEngines();
      notEngines = ((JUnitPlatformOptions) test.getOptions()).getExcludeEngines();
      tags = ((JUnitPlatformOptions) test.getOptions()).getIncludeTags();
      notTags = ((JUnitPlatformOptions) test.getOptions()).getExcludeTags();
    } else if (test.getOptions() instanceof JUnitOptions) {
      tags = ((JUnitOptions) test.getOptions()).getIncludeCategories();
      notTags = ((JUnitOptions) test.getOptions()).getExcludeCategories();
    } else if (test.getOptions() instanceof TestNGOptions) {
      tags = ((TestNGOptions) test.getOptions()).getIncludeGroups();
      notTags = ((TestNGOptions) test.getOptions()).getExcludeGroups();
    }
    return Json.object(
        "includes",
        test.getIncludes(),
        "excludes",
        test.getEnabled() ? test.getExcludes() : Collections.singleton("**"),
        "include_names",
        test.getFilter().getIncludePatterns(),
        "exclude_names",
        test.getFilter().getExcludePatterns(),
        "include_tags",
        tags,
        "exclude_tags",
        notTags,
        "include_engines",
        engines,
        "exclude_engines",
        notEngines);
  }

  /** Gives the jars that jmhmin needs beside the tests' class path, by their roles. */
  private Map<String, Set<File>> toolJars() {
    Map<String, Set<File>> tools = new LinkedHashMap<>();
    Set<File> classpath = new LinkedHashSet<>(code().getFiles());
    // If this task does not use TestNG, any TestNG tests belong to another task.
    if (!(test.getOptions() instanceof TestNGOptions)) {
      classpath.removeIf(entry -> entry.getName().startsWith("testng-"));
    }
    // A project with neither tests nor benchmarks may have no repository to resolve from.
    if (classpath.stream()
        .anyMatch(entry -> entry.getName().matches("(junit|testng|jmh-core).*\\.jar"))) {
      Tools.wanted(classpath).forEach((role, jars) -> tools.put(role, resolve(jars)));
    }
    return tools;
  }

  private Set<File> resolve(List<String> coordinates) {
    List<Dependency> jars = new ArrayList<>();
    coordinates.forEach(jar -> jars.add(project.getDependencies().create(jar)));
    return project
        .getConfigurations()
        .detachedConfiguration(jars.toArray(new Dependency[0]))
        .getFiles();
  }
}
