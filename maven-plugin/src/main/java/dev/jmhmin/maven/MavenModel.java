package dev.jmhmin.maven;

import dev.jmhmin.model.Json;
import dev.jmhmin.model.Tools;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.BuildFailure;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Developer;
import org.apache.maven.model.License;
import org.apache.maven.model.Resource;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.SessionData;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.Exclusion;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;

/** Describes a reactor whose tests have been compiled. */
final class MavenModel {
  /**
   * Any of these phases shows that a module's tests are compiled. Maven notes only the phases in
   * which a goal ran, and a pom may move its compiler to another.
   */
  private static final List<String> TEST_PHASES =
      Arrays.asList("process-test-resources", "test-compile", "process-test-classes");

  private final MavenSession session;
  private final RepositorySystem repositories;
  private final ToolchainManager toolchains;

  /** This gives the toolchain that the build has chosen for a module, or null. */
  private final Function<MavenProject, Toolchain> chosenToolchain;

  /** This is false if the user names a folder with the jars that jmhmin itself needs. */
  private final boolean resolvesTools;

  MavenModel(
      MavenSession session,
      RepositorySystem repositories,
      ToolchainManager toolchains,
      Function<MavenProject, Toolchain> chosenToolchain,
      boolean resolvesTools) {
    this.chosenToolchain = chosenToolchain;
    this.resolvesTools = resolvesTools;
    this.session = session;
    this.repositories = repositories;
    this.toolchains = toolchains;
  }

  /** Gives the description, in the form that {@link Json#write} takes. */
  Map<String, Object> describe() throws DependencyResolutionException {
    List<Object> modules = new ArrayList<>();
    List<File> unbuilt = new ArrayList<>();
    Set<File> buildFiles = new LinkedHashSet<>();
    buildFiles.add(session.getRequest().getUserSettingsFile());
    buildFiles.add(session.getRequest().getUserToolchainsFile());
    for (MavenProject project : session.getProjects()) {
      for (MavenProject p = project; p != null; p = p.getParent()) {
        buildFiles.add(p.getFile());
      }
      MavenProject built = asBuilt(project);
      // A goal that a module binds may come before other modules are built.
      if (session.getResult().getBuildSummary(project) instanceof BuildFailure) {
        unbuilt.add(project.getBasedir());
      } else if (!project.getPackaging().equals("pom")
          && TEST_PHASES.stream().anyMatch(built::hasLifecyclePhase)) {
        modules.add(module(built));
      }
    }
    buildFiles.remove(null);
    return Json.object(
        "format",
        1,
        "tool",
        "maven",
        "build_files",
        buildFiles,
        "modules",
        modules,
        "unbuilt",
        unbuilt);
  }

  /**
   * Gives the copy of a project that was compiled. Each forked life cycle works on a copy of the
   * project, and a later fork may replace the copy that was compiled. The one that knows the most
   * dependencies is kept for the session.
   */
  private MavenProject asBuilt(MavenProject project) {
    String key = "jmhmin:built:" + project.getId();
    SessionData data = session.getRepositorySession().getData();
    MavenProject built =
        Stream.of(project.getExecutionProject(), project, (MavenProject) data.get(key))
            .filter(Objects::nonNull)
            .max(Comparator.comparing(copy -> dependencies(copy).size()))
            .orElse(project);
    data.set(key, built);
    return built;
  }

  private static Set<Artifact> dependencies(MavenProject project) {
    // Maven shows only the scopes that the last goal asked for, and sets this again for the next.
    project.setArtifactFilter(artifact -> true);
    return project.getArtifacts();
  }

  private Map<String, Object> module(MavenProject project) throws DependencyResolutionException {
    List<ExecutionSettings> executions =
        ExecutionSettings.of(session, project, "maven-surefire-plugin", "test");
    ExecutionSettings compiler =
        ExecutionSettings.of(session, project, "maven-compiler-plugin", "compile").get(0);
    ExecutionSettings testCompiler =
        ExecutionSettings.of(session, project, "maven-compiler-plugin", "testCompile").get(0);
    SurefireClassPath surefire =
        new SurefireClassPath(project, dependencies(project), executions.get(0));
    List<File> added = addedDependencies(project, executions.get(0));
    List<File> classpath = new ArrayList<>(surefire.entries);
    added.stream().filter(jar -> !surefire.entries.contains(jar)).forEach(classpath::add);
    List<File> testOnly = new ArrayList<>(testOnlyJars(project));
    testOnly.addAll(classpath.subList(surefire.entries.size(), classpath.size()));
    List<String> resources = new ArrayList<>();
    for (List<Resource> set : Arrays.asList(project.getResources(), project.getTestResources())) {
      set.forEach(resource -> resources.add(resource.getDirectory()));
    }
    String release = compiler.text("release", "maven.compiler.release");
    return Json.object(
        "name", project.getArtifactId(),
        "folder", project.getBasedir(),
        "build_folder", project.getBuild().getDirectory(),
        "sources", project.getCompileSourceRoots(),
        "test_sources", project.getTestCompileSourceRoots(),
        "resources", resources,
        "classes", Collections.singleton(surefire.classes),
        "test_classes", Collections.singleton(surefire.testClasses),
        "archives", archives(project, surefire.classes),
        "classpath", classpath,
        "test_only", testOnly,
        "jdk", testJdk(project, executions.get(0)),
        "encoding", compiler.text("encoding", "project.build.sourceEncoding"),
        "release", release != null ? release : compiler.text("target", "maven.compiler.target"),
        "main_javac", javacOptions(compiler, false),
        "test_javac", javacOptions(testCompiler, true),
        "about", metadata(project),
        "uses_module_path", usesModulePath(executions.get(0)),
        "surefire",
            executions.stream().map(one -> surefire(project, one)).collect(Collectors.toList()),
        "tools", toolJars(project, classpath));
  }

  private static boolean usesModulePath(ExecutionSettings surefire) {
    return !"false".equals(surefire.text("useModulePath", "surefire.useModulePath"))
        && !"0".equals(surefire.text("forkCount", "forkCount"));
  }

  private static Map<String, Object> javacOptions(ExecutionSettings settings, boolean ofTests) {
    List<String> options = new ArrayList<>();
    for (String level : Arrays.asList("Release", "Source", "Target")) {
      String name = level.toLowerCase(Locale.ROOT);
      String own = ofTests ? settings.text("test" + level, "maven.compiler.test" + level) : null;
      String value = own != null ? own : settings.text(name, "maven.compiler." + name);
      if (value != null && !options.contains("--release")) {
        Collections.addAll(options, name.equals("release") ? "--release" : "-" + name, value);
      }
    }
    if (Boolean.parseBoolean(settings.text("parameters", "maven.compiler.parameters"))) {
      options.add("-parameters");
    }
    if (Boolean.parseBoolean(settings.text("enablePreview", "maven.compiler.enablePreview"))) {
      options.add("--enable-preview");
    }
    options.addAll(settings.list("compilerArgs", null));
    options.addAll(settings.list("compilerArgument", null));
    return Json.object("options", options);
  }

  private static Map<String, Object> metadata(MavenProject project) {
    Stream<String> people = project.getDevelopers().stream().map(Developer::getName);
    Stream<String> licences = project.getLicenses().stream().map(License::getName);
    return Json.object(
        "group", project.getGroupId(),
        "version", project.getVersion(),
        "title", project.getName(),
        "description", project.getDescription(),
        "authors", people.filter(Objects::nonNull).collect(Collectors.toList()),
        "home_page", project.getUrl(),
        "bugs", project.getIssueManagement() == null ? null : project.getIssueManagement().getUrl(),
        "licences", licences.filter(Objects::nonNull).collect(Collectors.toList()));
  }

  /**
   * Gives Surefire's settings as they are written. The binary knows their meanings and defaults.
   */
  private Map<String, Object> surefire(MavenProject project, ExecutionSettings settings) {
    Map<String, String> properties = settings.map("systemPropertyVariables");
    if (!"false".equals(settings.text("promoteUserPropertiesToSystemProperties", null))) {
      // A plugin adds the commit and the time as git.*, which would make every trace stale.
      Map<String, String> given = UserProperties.of(session);
      given.keySet().removeIf(key -> key.startsWith("git."));
      properties.putAll(given);
    }
    properties
        .keySet()
        .removeIf(
            key -> key.matches("jmhmin\\..*|maven\\.(ext\\..*|repo\\.central)|style\\.color"));
    String skippedBy =
        settings.isTrue("skip", "maven.test.skip")
            ? "maven.test.skip"
            : settings.isTrue("skipTests", "skipTests")
                ? "skipTests"
                : settings.isTrue("skipExec", "maven.test.skip.exec")
                    ? "maven.test.skip.exec"
                    : null;
    List<String> unfollowed = new ArrayList<>();
    if (!settings.list("suiteXmlFiles", "surefire.suiteXmlFiles").isEmpty()) {
      unfollowed.add("suiteXmlFiles");
    }
    return Json.object(
        "skip", skippedBy != null,
        "skipped_by", skippedBy,
        "unfollowed", unfollowed,
        "scanned", SurefireClassPath.scanned(dependencies(project), settings),
        "arg_line", settings.text("argLine", "argLine"),
        "assertions", settings.text("enableAssertions", "enableAssertions"),
        "working_folder", settings.text("workingDirectory", null),
        "default_properties", settings.map("systemProperties"),
        "properties", properties,
        "properties_file", settings.text("systemPropertiesFile", "surefire.systemPropertiesFile"),
        "parameters", settings.map("properties").get("configurationParameters"),
        "environment", settings.map("environmentVariables"),
        "removed_variables",
            settings.list("excludedEnvironmentVariables", "surefire.excludedEnvironmentVariables"),
        "test", settings.text("test", "test"),
        "includes", settings.list("includes", "surefire.includes"),
        "excludes", settings.list("excludes", "surefire.excludes"),
        "includes_file", settings.text("includesFile", "surefire.includesFile"),
        "excludes_file", settings.text("excludesFile", "surefire.excludesFile"),
        "include_engines", settings.list("includeJUnit5Engines", "surefire.includeJUnit5Engines"),
        "exclude_engines", settings.list("excludeJUnit5Engines", "surefire.excludeJUnit5Engines"),
        "groups", settings.text("groups", "groups"),
        "excluded_groups", settings.text("excludedGroups", "excludedGroups"));
  }

  /**
   * Resolves Surefire's {@code additionalClasspathDependencies}, each by itself as Surefire does.
   */
  private List<File> addedDependencies(MavenProject project, ExecutionSettings surefire)
      throws DependencyResolutionException {
    Set<File> jars = new LinkedHashSet<>();
    for (ExecutionSettings declared : surefire.elements("additionalClasspathDependencies")) {
      String type = declared.text("type", null);
      DefaultArtifact artifact =
          new DefaultArtifact(
              declared.text("groupId", null),
              declared.text("artifactId", null),
              declared.text("classifier", null),
              null,
              declared.text("version", null),
              session
                  .getRepositorySession()
                  .getArtifactTypeRegistry()
                  .get(type != null ? type : "jar"));
      List<Exclusion> exclusions = new ArrayList<>();
      for (ExecutionSettings excluded : declared.elements("exclusions")) {
        exclusions.add(
            new Exclusion(
                excluded.text("groupId", null), excluded.text("artifactId", null), "*", "*"));
      }
      CollectRequest wanted = new CollectRequest();
      wanted.setRepositories(project.getRemoteProjectRepositories());
      jars.addAll(
          resolve(wanted.addDependency(new Dependency(artifact, "runtime", false, exclusions))));
    }
    return new ArrayList<>(jars);
  }

  private static List<File> testOnlyJars(MavenProject project) {
    return dependencies(project).stream()
        .filter(artifact -> Artifact.SCOPE_TEST.equals(artifact.getScope()))
        .map(Artifact::getFile)
        .filter(Objects::nonNull)
        .collect(Collectors.toList());
  }

  /** Gives what other modules may have on their class paths in place of these classes. */
  private static List<File> archives(MavenProject project, File classes) {
    File output = new File(project.getBuild().getOutputDirectory());
    File main = project.getArtifact().getFile();
    return Stream.of(main != null && main.isFile() ? main : null, output)
        .filter(archive -> archive != null && !archive.equals(classes))
        .collect(Collectors.toList());
  }

  /** Gives the home of the JDK on which Surefire would run the tests. */
  private String testJdk(MavenProject project, ExecutionSettings surefire) {
    Map<String, String> wanted = surefire.map("jdkToolchain");
    Toolchain toolchain =
        wanted.isEmpty()
            ? chosenToolchain.apply(project)
            : toolchains.getToolchains(session, "jdk", wanted).stream().findFirst().orElse(null);
    String java = surefire.text("jvm", "jvm");
    if (java == null && toolchain != null) {
      java = toolchain.findTool("java");
    }
    return java == null
        ? System.getProperty("java.home")
        : new File(java).getAbsoluteFile().getParentFile().getParent();
  }

  /** Gives the jars that jmhmin needs beside this class path, by their roles. */
  private Map<String, List<File>> toolJars(MavenProject project, List<File> classpath)
      throws DependencyResolutionException {
    Map<String, List<File>> tools = new LinkedHashMap<>();
    for (Map.Entry<String, List<String>> role : Tools.wanted(classpath).entrySet()) {
      CollectRequest wanted = new CollectRequest();
      wanted.setRepositories(project.getRemoteProjectRepositories());
      role.getValue()
          .forEach(
              jar -> wanted.addDependency(new Dependency(new DefaultArtifact(jar), "runtime")));

      tools.put(role.getKey(), resolvesTools ? resolve(wanted) : Collections.emptyList());
    }
    return tools;
  }

  private List<File> resolve(CollectRequest wanted) throws DependencyResolutionException {
    return repositories
        .resolveDependencies(session.getRepositorySession(), new DependencyRequest(wanted, null))
        .getArtifactResults()
        .stream()
        .map(result -> result.getArtifact().getFile())
        .collect(Collectors.toList());
  }
}
