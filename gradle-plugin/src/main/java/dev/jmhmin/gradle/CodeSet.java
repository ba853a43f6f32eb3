package dev.jmhmin.gradle;

import dev.jmhmin.model.Json;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.codehaus.groovy.runtime.InvokerHelper;
import org.gradle.api.Project;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.SourceDirectorySet;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.compile.JavaCompile;

/** Describes sources that are compiled together: a source set, or a Kotlin compilation. */
final class CodeSet {
  final Set<File> sources = new LinkedHashSet<>();
  final Set<File> resources = new LinkedHashSet<>();
  FileCollection output;
  FileCollection runtimeClasspath;

  private FileCollection compileClasspath;

  /** This is null if no task compiles Java for these sources. */
  private JavaCompile compiler;

  /** Gives a set with no code in it. */
  CodeSet(Project project) {
    output = project.files();
    runtimeClasspath = output;
    compileClasspath = output;
  }

  static CodeSet of(Project project, SourceSet set) {
    CodeSet code = new CodeSet(project);
    code.sources.addAll(set.getAllJava().getSrcDirs());
    code.resources.addAll(set.getResources().getSrcDirs());
    code.output = set.getOutput();
    code.runtimeClasspath = set.getRuntimeClasspath();
    code.compileClasspath = set.getCompileClasspath();
    code.compiler =
        project.getTasks().withType(JavaCompile.class).getByName(set.getCompileJavaTaskName());
    return code;
  }

  static CodeSet ofKotlin(Project project, Object compilation) {
    CodeSet code = new CodeSet(project);
    for (Object set : (Iterable<?>) property(compilation, "allKotlinSourceSets")) {
      code.sources.addAll(((SourceDirectorySet) property(set, "kotlin")).getSrcDirs());
      code.resources.addAll(((SourceDirectorySet) property(set, "resources")).getSrcDirs());
    }
    code.output = (FileCollection) property(property(compilation, "output"), "allOutputs");
    code.runtimeClasspath = (FileCollection) property(compilation, "runtimeDependencyFiles");
    return code;
  }

  /**
   * Reads a property of one of the Kotlin plugin's objects, whose classes this plugin can't see.
   */
  static Object property(Object owner, String name) {
    return InvokerHelper.getProperty(owner, name);
  }

  String encoding() {
    return compiler == null ? null : compiler.getOptions().getEncoding();
  }

  String release() {
    if (compiler == null) {
      return null;
    }
    Integer release = compiler.getOptions().getRelease().getOrNull();
    return release != null ? release.toString() : compiler.getTargetCompatibility();
  }

  Map<String, Object> javacSettings() {
    if (compiler == null) {
      return Json.object();
    }
    List<String> options = new ArrayList<>(compiler.getOptions().getCompilerArgs());
    if (compiler.getOptions().getRelease().isPresent()) {
      Collections.addAll(options, "--release", release());
    } else if (!options.contains("--release")) {
      Collections.addAll(options, "-source", compiler.getSourceCompatibility());
      Collections.addAll(options, "-target", compiler.getTargetCompatibility());
    }
    // A source set without sources may name what no repository has.
    boolean isUsed = sources.stream().anyMatch(File::exists);
    Set<File> classpath = isUsed ? compileClasspath.getFiles() : Collections.emptySet();
    return Json.object("options", options, "classpath", classpath);
  }
}
