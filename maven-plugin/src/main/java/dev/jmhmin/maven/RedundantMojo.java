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
 * Find the tests and benchmarks that do the same thing, and split off those that can run nightly.
 */
@Mojo(name = "redundant", aggregator = true, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public class RedundantMojo extends CommandMojo {
  /** How to print the result. Values: text, json, csv, surefire, gradle. Default: `text`. */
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

  /** Show where the traces of two tests part: --explain A B. */
  @Parameter(property = "jmhmin.explain")
  List<String> explain = new ArrayList<>();

  /** How many groups, and how many subsumed tests, the text lists. Default: `10`. */
  @Parameter(property = "jmhmin.top")
  Integer top;

  /**
   * The part of the split that --format surefire or gradle selects. Values: fast, nightly. Default:
   * `fast`.
   */
  @Parameter(property = "jmhmin.suite")
  String suite;

  /** With --format surefire or gradle, select only the tests of this module. */
  @Parameter(property = "jmhmin.module")
  String module;

  /**
   * SPECTRUM:THRESHOLD[:METRIC], of unique, all, treeK or lines, and levenshtein or monge-elkan;
   * may be repeated. Default: unique:0.98, then tree3:0.98.
   */
  @Parameter(property = "jmhmin.stage")
  List<String> stage = new ArrayList<>();

  /** Record hashes of the calls' arguments, and compare those too. */
  @Parameter(property = "jmhmin.arguments")
  boolean arguments;

  /** Leave out the methods that more than 80% of the tests call. */
  @Parameter(property = "jmhmin.dropCommon")
  boolean dropCommon;

  /** Leave out the methods that more than this share of the tests call. */
  @Parameter(property = "jmhmin.commonAbove")
  String commonAbove;

  /** A test that makes more calls than this is not compared. Default: 200000. */
  @Parameter(property = "jmhmin.maxCalls")
  Integer maxCalls;

  /** Run no test, and refuse a stored trace that no longer holds. */
  @Parameter(property = "jmhmin.stored")
  boolean stored;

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
    Binary.CommandLine line = new Binary.CommandLine("redundant");
    line.positional(projectFolder());
    line.flag("format", given("format", this.format));
    line.flag("out", given("out", this.out));
    line.flag("jars", given("jars", this.jars));
    line.flag("extra-tests", given("extraTests", this.extraTests));
    line.flag("asm", given("asm", this.asm));
    line.flag("test-task", given("testTask", this.testTask));
    line.flag("not-production", given("notProduction", this.notProduction));
    line.flag("explain", given("explain", this.explain));
    line.flag("top", given("top", this.top));
    line.flag("suite", given("suite", this.suite));
    line.flag("module", given("module", this.module));
    line.flag("stage", given("stage", this.stage));
    line.flag("arguments", given("arguments", this.arguments));
    line.flag("drop-common", given("dropCommon", this.dropCommon));
    line.flag("common-above", given("commonAbove", this.commonAbove));
    line.flag("max-calls", given("maxCalls", this.maxCalls));
    line.flag("stored", given("stored", this.stored));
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
