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

/** Measure a change against its merge base, and fail if it makes code slower. */
@Mojo(name = "check", aggregator = true, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public class CheckMojo extends CommandMojo {
  /** How to print the result. Values: text, json, markdown, csv, junit. Default: `text`. */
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

  /**
   * The Git revision that the change is to be merged into. Default: what CI implies, origin's
   * default branch, main or master.
   */
  @Parameter(property = "jmhmin.base")
  String base;

  /**
   * The time for measuring. Confirming a likely slowdown may take 5 minutes more. Default: 4m, of
   * which benchmarks that are unlikely to change the verdict get little.
   */
  @Parameter(property = "jmhmin.budget")
  String budget;

  /**
   * The smallest slowdown of the changed methods, with all that they call, that counts as a
   * regression. Default: 50%, or --threshold if that is larger.
   */
  @Parameter(property = "jmhmin.methodThreshold")
  String methodThreshold;

  /** Run every test that may reach the change, however many or slow they are. */
  @Parameter(property = "jmhmin.allTests")
  boolean allTests;

  /**
   * Record each regression with Java Flight Recorder, and keep the files. --profile without an ID
   * does the same.
   */
  @Parameter(property = "jmhmin.jfr")
  boolean jfr;

  /** Do not run tests again with larger inputs. */
  @Parameter(property = "jmhmin.noGrowing")
  boolean noGrowing;

  /** Grow the tests' inputs only in this way, which the output of a check gives. */
  @Parameter(property = "jmhmin.grownInput")
  String grownInput;

  /** The most benchmarks to pick for the changed methods. Default: 50. */
  @Parameter(property = "jmhmin.count")
  Integer count;

  /**
   * The most tests that one benchmark calls, where single ones don't fit into --count. Default: 1.
   */
  @Parameter(property = "jmhmin.bundle")
  Integer bundle;

  /** The seed for the order of forks. Default: 0. */
  @Parameter(property = "jmhmin.seed")
  Long seed;

  /** The smallest slowdown that counts as a regression. Default: 10%. */
  @Parameter(property = "jmhmin.threshold")
  String threshold;

  /**
   * The smallest rise in allocated bytes that counts as a regression. Default: 100%, or --threshold
   * if that is larger.
   */
  @Parameter(property = "jmhmin.allocationThreshold")
  String allocationThreshold;

  /** Exit with 1 also when something does more work, is inconclusive or is not checked. */
  @Parameter(property = "jmhmin.strict")
  boolean strict;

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

  /** Measure only this part of the plan, such as 2/8, into a file for `merge`. */
  @Parameter(property = "jmhmin.shard")
  String shard;

  /**
   * Save a plan for this many shards, and measure nothing. With --on, submit this many jobs
   * [default with --on: 10].
   */
  @Parameter(property = "jmhmin.shards")
  Integer shards;

  /**
   * The plan that --shards saves, and that --shard and --on follow. Default: in the output folder.
   */
  @Parameter(property = "jmhmin.plan")
  File plan;

  /** Measure the shards on a cluster, and merge them. Values: slurm. */
  @Parameter(property = "jmhmin.on")
  String on;

  /** Slurm's partition. */
  @Parameter(property = "jmhmin.partition")
  String partition;

  /** Any other argument for sbatch, such as --time=2:00:00; may be repeated. */
  @Parameter(property = "jmhmin.sbatchArg")
  List<String> sbatchArg = new ArrayList<>();

  /** Let other jobs use the same nodes, which adds noise. */
  @Parameter(property = "jmhmin.sharedNodes")
  boolean sharedNodes;

  /** How often a shard that failed is submitted again. Default: 3. */
  @Parameter(property = "jmhmin.retries")
  Integer retries;

  /** Where to write a shard's file, or else a copy of check.json. */
  @Parameter(property = "jmhmin.checkResults")
  File checkResults;

  @Override
  void perform() throws IOException, InterruptedException {
    Binary.CommandLine line = new Binary.CommandLine("check");
    line.positional(projectFolder());
    line.flag("format", given("format", this.format));
    line.flag("out", given("out", this.out));
    line.flag("jars", given("jars", this.jars));
    line.flag("extra-tests", given("extraTests", this.extraTests));
    line.flag("asm", given("asm", this.asm));
    line.flag("test-task", given("testTask", this.testTask));
    line.flag("not-production", given("notProduction", this.notProduction));
    line.flag("base", given("base", this.base));
    line.flag("budget", given("budget", this.budget));
    line.flag("method-threshold", given("methodThreshold", this.methodThreshold));
    line.flag("all-tests", given("allTests", this.allTests));
    line.flag("jfr", given("jfr", this.jfr));
    line.flag("no-growing", given("noGrowing", this.noGrowing));
    line.flag("grown-input", given("grownInput", this.grownInput));
    line.flag("count", given("count", this.count));
    line.flag("bundle", given("bundle", this.bundle));
    line.flag("seed", given("seed", this.seed));
    line.flag("threshold", given("threshold", this.threshold));
    line.flag("allocation-threshold", given("allocationThreshold", this.allocationThreshold));
    line.flag("strict", given("strict", this.strict));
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
    line.flag("shard", given("shard", this.shard));
    line.flag("shards", given("shards", this.shards));
    line.flag("plan", given("plan", this.plan));
    line.flag("on", given("on", this.on));
    line.flag("partition", given("partition", this.partition));
    line.flag("sbatch-arg", given("sbatchArg", this.sbatchArg));
    line.flag("shared-nodes", given("sharedNodes", this.sharedNodes));
    line.flag("retries", given("retries", this.retries));
    line.flag("results", given("checkResults", this.checkResults));
    addModel(line);
    addBuildFlags(line);
    runBinary(line);
  }
}
