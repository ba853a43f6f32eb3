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

/** Find the commit that made the code slower between two revisions. */
@Mojo(name = "bisect", aggregator = true, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public class BisectMojo extends CommandMojo {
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

  /** A revision that is fast. */
  @Parameter(property = "jmhmin.good")
  String good;

  /** A later revision that is slow. Default: `HEAD`. */
  @Parameter(property = "jmhmin.bad")
  String bad;

  /** How many rises to follow to their commits, starting with the largest. Default: 3. */
  @Parameter(property = "jmhmin.maxCulprits")
  Integer maxCulprits;

  /** The smallest slowdown that counts as a regression. Default: 10%. */
  @Parameter(property = "jmhmin.threshold")
  String threshold;

  /**
   * The smallest slowdown of the changed methods, with all that they call, that counts as a
   * regression. Default: 50%, or --threshold if that is larger.
   */
  @Parameter(property = "jmhmin.methodThreshold")
  String methodThreshold;

  /**
   * The smallest rise in allocated bytes that counts as a regression. Default: 100%, or --threshold
   * if that is larger.
   */
  @Parameter(property = "jmhmin.allocationThreshold")
  String allocationThreshold;

  /** Do not run tests again with larger inputs. */
  @Parameter(property = "jmhmin.noGrowing")
  boolean noGrowing;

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

  @Override
  void perform() throws IOException, InterruptedException {
    Binary.CommandLine line = new Binary.CommandLine("bisect");
    line.require("good", given("good", this.good));
    line.positional(projectFolder());
    line.flag("format", given("format", this.format));
    line.flag("out", given("out", this.out));
    line.flag("jars", given("jars", this.jars));
    line.flag("extra-tests", given("extraTests", this.extraTests));
    line.flag("asm", given("asm", this.asm));
    line.flag("test-task", given("testTask", this.testTask));
    line.flag("not-production", given("notProduction", this.notProduction));
    line.flag("good", given("good", this.good));
    line.flag("bad", given("bad", this.bad));
    line.flag("max-culprits", given("maxCulprits", this.maxCulprits));
    line.flag("threshold", given("threshold", this.threshold));
    line.flag("method-threshold", given("methodThreshold", this.methodThreshold));
    line.flag("allocation-threshold", given("allocationThreshold", this.allocationThreshold));
    line.flag("no-growing", given("noGrowing", this.noGrowing));
    line.flag("from", given("from", this.from));
    line.flag("allow-noisy", given("allowNoisy", this.allowNoisy));
    line.flag("package", given("package", this.packages));
    line.flag("test", given("test", this.test));
    line.flag("exclude-test", given("excludeTest", this.excludeTest));
    line.flag("max-invocations", given("maxInvocations", this.maxInvocations));
    line.flag("max-cases", given("maxCases", this.maxCases));
    line.flag("max-test-time", given("maxTestTime", this.maxTestTime));
    line.flag("test-timeout", given("testTimeout", this.testTimeout));
    line.flag("jobs", given("jobs", this.jobs));
    line.flag("retrace", given("retrace", this.retrace));
    addModel(line);
    addBuildFlags(line);
    runBinary(line);
  }
}
