// This file is generated from the binary's flags. Do not edit it, but run:
// UPDATE_GENERATED=1 cargo test --test generated
package dev.jmhmin.maven;

import dev.jmhmin.model.Binary;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Trace the tests, generate benchmarks from the best, and print their include regex. */
@Mojo(name = "select", aggregator = true, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public class SelectMojo extends CommandMojo {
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

  /**
   * How to pick. Values: sensitivity, coverage, total-coverage, loc, loops, cyclomatic, combined,
   * executed-loc, executed-loops, executed-cyclomatic, executed-combined, added-loc, added-loops,
   * added-cyclomatic, added-combined, random. Default: sensitivity.
   */
  @Parameter(property = "jmhmin.strategy")
  String strategy;

  /** Pick for the methods that changed since this Git revision, uncommitted edits included. */
  @Parameter(property = "jmhmin.since")
  String since;

  /** Count hand-written benchmarks at their own JMH settings, not at the short ones. */
  @Parameter(property = "jmhmin.annotated")
  boolean annotated;

  /** The seed for random picks. Default: 0. */
  @Parameter(property = "jmhmin.seed")
  Long seed;

  /** Hold the selection in this file steady, and create or update it. */
  @Parameter(property = "jmhmin.keep")
  File keep;

  /**
   * Write the suite into this folder, as a Maven or Gradle module that builds and runs without
   * jmhmin.
   */
  @Parameter(property = "jmhmin.export")
  File export;

  /**
   * Measure the picks briefly, replace the unstable ones, and state the slowdown that each can
   * detect.
   */
  @Parameter(property = "jmhmin.screen")
  boolean screen;

  /** Also write the report of `jmhmin features`. */
  @Parameter(property = "jmhmin.features")
  boolean features;

  /** The most benchmarks to pick. Default: 50. */
  @Parameter(property = "jmhmin.count")
  Integer count;

  /** Pick as many as run in this time, such as 10m. */
  @Parameter(property = "jmhmin.budget")
  String budget;

  /** Pick until this share of the reachable methods is watched, such as 90%. */
  @Parameter(property = "jmhmin.cover")
  String cover;

  /**
   * The most tests that one benchmark calls; above 10, each is timed by itself. Default: 50 for
   * sensitivity, else 1.
   */
  @Parameter(property = "jmhmin.bundle")
  Integer bundle;

  /**
   * Which kinds of candidates to take. Values: tests, benchmarks, all. Default: all; tests for
   * metrics and features.
   */
  @Parameter(property = "jmhmin.from")
  String from;

  /**
   * Also pick tests that use other threads or sockets, sleep, wait, write files or start processes.
   */
  @Parameter(property = "jmhmin.allowNoisy")
  boolean allowNoisy;

  /** Watch only the code in this package and below; may be repeated. */
  @Parameter(property = "jmhmin.package", alias = "package")
  List<String> packages = new ArrayList<>();

  /** Pick only from these tests: Class or Class#method, with * as a wildcard; may be repeated. */
  @Parameter(property = "jmhmin.test")
  List<String> test = new ArrayList<>();

  /** Never pick these tests; may be repeated. */
  @Parameter(property = "jmhmin.excludeTest")
  List<String> excludeTest = new ArrayList<>();

  /** Only the tests whose time and features fit, such as 'threads &gt; 1 and time &lt; 10ms'. */
  @Parameter(property = "jmhmin.where")
  String where;

  /** Let a virtual call reach every override, not only its declared target. */
  @Parameter(property = "jmhmin.overrides")
  boolean overrides;

  /** The weights of loc, loops and cyclomatic in `combined`. Default: 1,1,1. */
  @Parameter(property = "jmhmin.weights")
  String weights;

  /** How many invocations of one parameterised method are candidates. Default: 20. */
  @Parameter(property = "jmhmin.maxInvocations")
  Integer maxInvocations;

  /** How many &#64;Param combinations of one hand-written benchmark are candidates. Default: 64. */
  @Parameter(property = "jmhmin.maxCases")
  Integer maxCases;

  /** A test that takes longer than this is too slow. Default: 100ms. */
  @Parameter(property = "jmhmin.maxTestTime")
  String maxTestTime;

  /** A test or class fixture that takes longer than this hangs. Default: 30s. */
  @Parameter(property = "jmhmin.testTimeout")
  String testTimeout;

  /** How many JVMs to run at once. Default: the number of cores. */
  @Parameter(property = "jmhmin.jobs")
  Integer jobs;

  /** Ignore the stored trace. */
  @Parameter(property = "jmhmin.retrace")
  boolean retrace;

  /** Forks for each benchmark. Default: 3, and 6 for a large bundle. */
  @Parameter(property = "jmhmin.forks")
  Integer forks;

  /** Warm-up iterations in each fork. Default: 4, and 5 for a large bundle. */
  @Parameter(property = "jmhmin.warmups")
  Integer warmups;

  /** Measured iterations in each fork. Default: 3. */
  @Parameter(property = "jmhmin.iterations")
  Integer iterations;

  /** The length of an iteration. Default: 500ms, and 100ms for a large bundle. */
  @Parameter(property = "jmhmin.iterationTime")
  String iterationTime;

  @Override
  List<String> exclusiveSettings() {
    return Arrays.asList("count", "budget", "cover");
  }

  @Override
  void perform() throws IOException, InterruptedException {
    Binary.CommandLine line = new Binary.CommandLine("select");
    line.positional(projectFolder());
    line.flag("out", given("out", this.out));
    line.flag("jars", given("jars", this.jars));
    line.flag("extra-tests", given("extraTests", this.extraTests));
    line.flag("asm", given("asm", this.asm));
    line.flag("test-task", given("testTask", this.testTask));
    line.flag("not-production", given("notProduction", this.notProduction));
    line.flag("strategy", given("strategy", this.strategy));
    line.flag("since", given("since", this.since));
    line.flag("annotated", given("annotated", this.annotated));
    line.flag("seed", given("seed", this.seed));
    line.flag("keep", given("keep", this.keep));
    line.flag("export", given("export", this.export));
    line.flag("screen", given("screen", this.screen));
    line.flag("features", given("features", this.features));
    line.flag("count", given("count", this.count));
    line.flag("budget", given("budget", this.budget));
    line.flag("cover", given("cover", this.cover));
    line.flag("bundle", given("bundle", this.bundle));
    line.flag("from", given("from", this.from));
    line.flag("allow-noisy", given("allowNoisy", this.allowNoisy));
    line.flag("package", given("package", this.packages));
    line.flag("test", given("test", this.test));
    line.flag("exclude-test", given("excludeTest", this.excludeTest));
    line.flag("where", given("where", this.where));
    line.flag("overrides", given("overrides", this.overrides));
    line.flag("weights", given("weights", this.weights));
    line.flag("max-invocations", given("maxInvocations", this.maxInvocations));
    line.flag("max-cases", given("maxCases", this.maxCases));
    line.flag("max-test-time", given("maxTestTime", this.maxTestTime));
    line.flag("test-timeout", given("testTimeout", this.testTimeout));
    line.flag("jobs", given("jobs", this.jobs));
    line.flag("retrace", given("retrace", this.retrace));
    line.flag("forks", given("forks", this.forks));
    line.flag("warmups", given("warmups", this.warmups));
    line.flag("iterations", given("iterations", this.iterations));
    line.flag("iteration-time", given("iterationTime", this.iterationTime));
    addModel(line);
    addBuildFlags(line);
    runBinary(line);
  }
}
