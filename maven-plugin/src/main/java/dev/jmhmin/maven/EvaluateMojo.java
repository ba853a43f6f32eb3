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

/** Inject slowdowns, and score suites by how many of them they catch. */
@Mojo(name = "evaluate", aggregator = true, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public class EvaluateMojo extends CommandMojo {
  /** How to print the result. Values: text, json, markdown, csv. Default: `text`. */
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
   * The strategies to score, each with an optional bundle size, as in sensitivity:1. Default:
   * sensitivity,random.
   */
  @Parameter(property = "jmhmin.strategy")
  String strategy;

  /** How many suites `random` draws. Default: 3. */
  @Parameter(property = "jmhmin.randomSuites")
  Integer randomSuites;

  /** Score the suite in this selection.json, or file of `select --keep`. */
  @Parameter(property = "jmhmin.selection")
  File selection;

  /** Score the project's own JMH suite. */
  @Parameter(property = "jmhmin.handWritten")
  boolean handWritten;

  /** Score the hand-written and the selected benchmarks that this regex finds, as JMH would. */
  @Parameter(property = "jmhmin.evaluateInclude")
  String evaluateInclude;

  /**
   * The settings of a published protocol, for those that you leave open. Values: nordqvist,
   * lochbaum.
   */
  @Parameter(property = "jmhmin.preset")
  String preset;

  /** How many mutants go in at once. Values: single, batch. Default: single. */
  @Parameter(property = "jmhmin.design")
  String design;

  /** How many mutants to draw. Default: 200, or for each round of a batch 1% of the sites. */
  @Parameter(property = "jmhmin.mutants")
  Integer mutants;

  /** How many times to draw the sites of a batch. Default: 3. */
  @Parameter(property = "jmhmin.rounds")
  Integer rounds;

  /** How a mutant wastes time. Values: spin, sleep, allocate, scale. Default: spin. */
  @Parameter(property = "jmhmin.operator")
  String operator;

  /**
   * The sizes that mutants take in turn; a round has a batch for each. Default: 1us,10us,100us,1ms;
   * 1ms,10ms to sleep; 1kB,100kB to allocate; 2x,10x to scale.
   */
  @Parameter(property = "jmhmin.slowdown")
  String slowdown;

  /** Where mutants go. Values: method, block. Default: method. */
  @Parameter(property = "jmhmin.sites")
  String sites;

  /**
   * Draw a site the more often, the greater this metric of its method is. Values: loc, loops,
   * cyclomatic.
   */
  @Parameter(property = "jmhmin.weight")
  String weight;

  /** The seed for mutants and random suites. Default: 0. */
  @Parameter(property = "jmhmin.seed")
  Long seed;

  /** Answer from the trace, and measure nothing. */
  @Parameter(property = "jmhmin.predict")
  boolean predict;

  /** The smallest slowdown that the rule `forks` counts. Default: 10%. */
  @Parameter(property = "jmhmin.threshold")
  String threshold;

  /** How many runs without a mutant show each rule's false kills. Default: 10. */
  @Parameter(property = "jmhmin.controls")
  Integer controls;

  /** Go on after the first kill, so that each benchmark gets its own score. */
  @Parameter(property = "jmhmin.perBenchmark")
  boolean perBenchmark;

  /**
   * Exit with 1 if a suite kills less than this share of the mutants; random ones count only by
   * themselves.
   */
  @Parameter(property = "jmhmin.minScore")
  String minScore;

  /** Ignore the stored measurements. */
  @Parameter(property = "jmhmin.remeasure")
  boolean remeasure;

  /** What counts as slower. Values: forks, errors, stdev. Default: forks. */
  @Parameter(property = "jmhmin.rule")
  String rule;

  /**
   * For the rule `errors`: how many times the sum of the two errors the throughput must fall by.
   * Default: 5.
   */
  @Parameter(property = "jmhmin.errorFactor")
  String errorFactor;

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

  /** Where to write a shard's file, or else a copy of evaluation.json. */
  @Parameter(property = "jmhmin.evaluateResults")
  File evaluateResults;

  @Override
  List<String> exclusiveSettings() {
    return Arrays.asList("count", "budget", "cover");
  }

  @Override
  void perform() throws IOException, InterruptedException {
    Binary.CommandLine line = new Binary.CommandLine("evaluate");
    line.positional(projectFolder());
    line.flag("format", given("format", this.format));
    line.flag("out", given("out", this.out));
    line.flag("jars", given("jars", this.jars));
    line.flag("extra-tests", given("extraTests", this.extraTests));
    line.flag("asm", given("asm", this.asm));
    line.flag("test-task", given("testTask", this.testTask));
    line.flag("not-production", given("notProduction", this.notProduction));
    line.flag("strategy", given("strategy", this.strategy));
    line.flag("random-suites", given("randomSuites", this.randomSuites));
    line.flag("selection", given("selection", this.selection));
    line.flag("hand-written", given("handWritten", this.handWritten));
    line.flag("include", given("evaluateInclude", this.evaluateInclude));
    line.flag("preset", given("preset", this.preset));
    line.flag("design", given("design", this.design));
    line.flag("mutants", given("mutants", this.mutants));
    line.flag("rounds", given("rounds", this.rounds));
    line.flag("operator", given("operator", this.operator));
    line.flag("slowdown", given("slowdown", this.slowdown));
    line.flag("sites", given("sites", this.sites));
    line.flag("weight", given("weight", this.weight));
    line.flag("seed", given("seed", this.seed));
    line.flag("predict", given("predict", this.predict));
    line.flag("threshold", given("threshold", this.threshold));
    line.flag("controls", given("controls", this.controls));
    line.flag("per-benchmark", given("perBenchmark", this.perBenchmark));
    line.flag("min-score", given("minScore", this.minScore));
    line.flag("remeasure", given("remeasure", this.remeasure));
    line.flag("rule", given("rule", this.rule));
    line.flag("error-factor", given("errorFactor", this.errorFactor));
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
    line.flag("shard", given("shard", this.shard));
    line.flag("shards", given("shards", this.shards));
    line.flag("plan", given("plan", this.plan));
    line.flag("on", given("on", this.on));
    line.flag("partition", given("partition", this.partition));
    line.flag("sbatch-arg", given("sbatchArg", this.sbatchArg));
    line.flag("shared-nodes", given("sharedNodes", this.sharedNodes));
    line.flag("retries", given("retries", this.retries));
    line.flag("results", given("evaluateResults", this.evaluateResults));
    addModel(line);
    addBuildFlags(line);
    runBinary(line);
  }
}
