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

/** Draw classes under test from one or more projects, into a benchmarks.list. */
@Mojo(name = "contest-sample", aggregator = true, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public class ContestSampleMojo extends CommandMojo {
  /** Further projects. The settings and the output folder are those of the first. */
  @Parameter(property = "jmhmin.others")
  List<String> others = new ArrayList<>();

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

  /** Draw from the classes in this benchmarks.list, not from a project. */
  @Parameter(property = "jmhmin.fromList")
  File fromList;

  /**
   * The classes under test, which `sample` writes and `run` reads. Default: contest/benchmarks.list
   * in the output folder.
   */
  @Parameter(property = "jmhmin.list")
  File list;

  /** How many classes to draw from each project. Default: 20. */
  @Parameter(property = "jmhmin.classes")
  Integer classes;

  /** A class needs a method of this cyclomatic complexity. Default: 5. */
  @Parameter(property = "jmhmin.minComplexity")
  Long minComplexity;

  /** Keep only classes for which this tool yields a test. */
  @Parameter(property = "jmhmin.pilot")
  String pilot;

  /** The budget of a pilot run. Default: 10s. */
  @Parameter(property = "jmhmin.pilotTime")
  String pilotTime;

  /** Draw from the classes of which the current selection reaches no method. */
  @Parameter(property = "jmhmin.unwatched")
  boolean unwatched;

  /** A [[generator]] of jmhmin.toml, or hand-written; may be repeated. Default: all of them. */
  @Parameter(property = "jmhmin.tools")
  List<String> tools = new ArrayList<>();

  /** The times that a tool gets for a class. Default: 60s,180s. */
  @Parameter(property = "jmhmin.budgets")
  String budgets;

  /** How often each tool runs on each class and budget. Default: 10. */
  @Parameter(property = "jmhmin.runs")
  Integer runs;

  /** The seed for drawing classes, and for the tools that take one. Default: 0. */
  @Parameter(property = "jmhmin.seed")
  Long seed;

  /** The most time for the mutants of a class, and for one execution of its tests. Default: 5m. */
  @Parameter(property = "jmhmin.classTime")
  String classTime;

  /** The most time for the tests of one mutant, and for one test. Default: 1m. */
  @Parameter(property = "jmhmin.mutantTime")
  String mutantTime;

  @Override
  void perform() throws IOException, InterruptedException {
    Binary.CommandLine line = new Binary.CommandLine("contest sample");
    line.positional(projectFolder());
    line.positional(given("others", this.others));
    line.flag("format", given("format", this.format));
    line.flag("out", given("out", this.out));
    line.flag("jars", given("jars", this.jars));
    line.flag("extra-tests", given("extraTests", this.extraTests));
    line.flag("asm", given("asm", this.asm));
    line.flag("test-task", given("testTask", this.testTask));
    line.flag("not-production", given("notProduction", this.notProduction));
    line.flag("from-list", given("fromList", this.fromList));
    line.flag("list", given("list", this.list));
    line.flag("classes", given("classes", this.classes));
    line.flag("min-complexity", given("minComplexity", this.minComplexity));
    line.flag("pilot", given("pilot", this.pilot));
    line.flag("pilot-time", given("pilotTime", this.pilotTime));
    line.flag("unwatched", given("unwatched", this.unwatched));
    line.flag("tools", given("tools", this.tools));
    line.flag("budgets", given("budgets", this.budgets));
    line.flag("runs", given("runs", this.runs));
    line.flag("seed", given("seed", this.seed));
    line.flag("class-time", given("classTime", this.classTime));
    line.flag("mutant-time", given("mutantTime", this.mutantTime));
    addModel(line);
    addBuildFlags(line);
    runBinary(line);
  }
}
