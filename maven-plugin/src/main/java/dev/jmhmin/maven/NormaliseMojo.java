// This file is generated from the binary's flags. Do not edit it, but run:
// UPDATE_GENERATED=1 cargo test --test generated
package dev.jmhmin.maven;

import dev.jmhmin.model.Binary;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/**
 * Freeze a project in a standard layout that builds, tests and benchmarks with only a JDK and Ant.
 */
@Mojo(name = "normalise", aggregator = true, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public class NormaliseMojo extends CommandMojo {
  /** The folder of normalised projects, in which each module gets a folder of its name. */
  @Parameter(property = "jmhmin.into")
  File into;

  /** Copy the jars into each project, in place of links into a shared store. */
  @Parameter(property = "jmhmin.copy")
  boolean copy;

  /** Run the tests of the original and of the copy, and exit with 1 if any ends differently. */
  @Parameter(property = "jmhmin.verify")
  boolean verify;

  /** How to print the result. Values: text, json. Default: `text`. */
  @Parameter(property = "jmhmin.format")
  String format;

  /** The output folder. Default: target/jmhmin, build/jmhmin or .jmhmin. */
  @Parameter(property = "jmhmin.out")
  File out;

  /** Take ASM, JMH and the JUnit launcher from this folder instead of a repository. */
  @Parameter(property = "jmhmin.jars")
  File jars;

  /**
   * Add the tests in this folder of sources, such as generated ones, to the project's own; may be
   * repeated.
   */
  @Parameter(property = "jmhmin.extraTests")
  List<String> extraTests = new ArrayList<>();

  /** Use this version of ASM, for classes of a JDK that is newer than jmhmin. */
  @Parameter(property = "jmhmin.asm")
  String asm;

  /** Take in the tests of this Gradle task too, beside those of `test`; may be repeated. */
  @Parameter(property = "jmhmin.testTask")
  List<String> testTask = new ArrayList<>();

  /** Count this module, package or class as test code, such as a test utility; may be repeated. */
  @Parameter(property = "jmhmin.notProduction")
  List<String> notProduction = new ArrayList<>();

  @Override
  void perform() throws IOException, InterruptedException {
    Binary.CommandLine line = new Binary.CommandLine("normalise");
    line.require("into", given("into", this.into));
    line.positional(projectFolder());
    line.flag("into", given("into", this.into));
    line.flag("copy", given("copy", this.copy));
    line.flag("verify", given("verify", this.verify));
    line.flag("format", given("format", this.format));
    line.flag("out", given("out", this.out));
    line.flag("jars", given("jars", this.jars));
    line.flag("extra-tests", given("extraTests", this.extraTests));
    line.flag("asm", given("asm", this.asm));
    line.flag("test-task", given("testTask", this.testTask));
    line.flag("not-production", given("notProduction", this.notProduction));
    addModel(line);
    addBuildFlags(line);
    runBinary(line);
  }
}
