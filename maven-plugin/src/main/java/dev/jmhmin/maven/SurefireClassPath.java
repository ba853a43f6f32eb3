package dev.jmhmin.maven;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.resolver.filter.ScopeArtifactFilter;
import org.apache.maven.project.MavenProject;

/** Works out the class path that Surefire gives a module's tests. */
final class SurefireClassPath {
  /** Holds the folder from which Surefire takes the tests. */
  final File testClasses;

  /** Holds the folder from which the tests load the production code. */
  final File classes;

  /** Holds the whole class path, except the dependencies that only Surefire's settings name. */
  final List<File> entries = new ArrayList<>();

  private final MavenProject project;

  SurefireClassPath(
      MavenProject project, Collection<Artifact> dependencies, ExecutionSettings surefire) {
    this.project = project;
    String output = project.getBuild().getOutputDirectory();
    String named = surefire.text("classesDirectory", null);
    // The module's jar is not packaged yet, and would hold the same classes.
    File first = inProject(named == null || named.endsWith(".jar") ? output : named);
    String tests = surefire.text("testClassesDirectory", null);
    testClasses = inProject(tests != null ? tests : project.getBuild().getTestOutputDirectory());
    entries.add(testClasses);
    entries.add(first);

    String scope = surefire.text("classpathDependencyScopeExclude", null);
    List<String> patterns =
        surefire.list("classpathDependencyExcludes", "maven.test.dependency.excludes");
    for (Artifact artifact : dependencies) {
      boolean isExcluded =
          scope != null && new ScopeArtifactFilter(scope).include(artifact)
              || isNamedBy(patterns, artifact);
      if (artifact.getArtifactHandler().isAddedToClasspath()
          && artifact.getFile() != null
          && !isExcluded) {
        entries.add(artifact.getFile());
      }
    }
    surefire
        .list("additionalClasspathElements", "maven.test.additionalClasspath")
        .forEach(extra -> entries.add(inProject(extra)));
    classes =
        first.isDirectory() && !entries.contains(inProject(output)) ? first : new File(output);
  }

  /** Gives the dependencies in which Surefire looks for further tests. */
  static List<File> scanned(Collection<Artifact> dependencies, ExecutionSettings surefire) {
    List<String> patterns = surefire.list("dependenciesToScan", "dependenciesToScan");
    return dependencies.stream()
        .filter(artifact -> artifact.getFile() != null && isNamedBy(patterns, artifact))
        .map(Artifact::getFile)
        .collect(Collectors.toList());
  }

  private File inProject(String path) {
    return project.getBasedir().toPath().resolve(path).normalize().toFile();
  }

  /** Tells whether the patterns name an artifact. One that starts with ! makes an exception. */
  private static boolean isNamedBy(List<String> patterns, Artifact artifact) {
    boolean hasPositive = false;
    boolean isNamed = false;
    for (String pattern : patterns) {
      if (!pattern.startsWith("!")) {
        hasPositive = true;
        isNamed |= matches(pattern, artifact);
      } else if (matches(pattern.substring(1), artifact)) {
        return false;
      }
    }
    return isNamed || !hasPositive && !patterns.isEmpty();
  }

  /**
   * Matches a pattern against the start of group:artifact:type:classifier:version, in which the
   * classifier may be left out. A star at the pattern's start may stand for several parts.
   */
  private static boolean matches(String pattern, Artifact artifact) {
    String regex =
        Arrays.stream(pattern.split("(?=[*?])|(?<=[*?])"))
            .map(
                part ->
                    part.equals("*") ? "[^:]*" : part.equals("?") ? "[^:]" : Pattern.quote(part))
            .collect(Collectors.joining("", pattern.startsWith("*:") ? "(.*:)?" : "", "(:.*)?"));
    String start =
        artifact.getGroupId() + ":" + artifact.getArtifactId() + ":" + artifact.getType();
    String classifier = artifact.hasClassifier() ? artifact.getClassifier() : "";
    return (start + ":" + artifact.getBaseVersion()).matches(regex)
        || (start + ":" + classifier + ":" + artifact.getBaseVersion()).matches(regex);
  }
}
