// This file is generated from the binary's flags. Do not edit it, but run:
// UPDATE_GENERATED=1 cargo test --test generated
package dev.jmhmin.gradle;

import dev.jmhmin.model.Binary;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Runs {@code jmhmin evaluate}. */
@UntrackedTask(because = "It is run for what it prints, and the binary reuses what it can")
public abstract class EvaluateTask extends CompiledCodeTask {
  @Override
  void setDefaultDescription() {
    setDescription("Inject slowdowns, and score suites by how many of them they catch.");
  }

  @Input
  @Optional
  @Option(
      option = "format",
      description = "How to print the result. Values: text, json, markdown, csv. Default: `text`.")
  public abstract Property<String> getFormat();

  @Input
  @Optional
  @Option(
      option = "strategy",
      description =
          "The strategies to score, each with an optional bundle size, as in"
              + " sensitivity:1. Default: sensitivity,random.")
  public abstract Property<String> getStrategy();

  @Input
  @Optional
  @Option(option = "random-suites", description = "How many suites `random` draws. Default: 3.")
  public abstract Property<Integer> getRandomSuites();

  @Input
  @Optional
  @Option(
      option = "selection",
      description = "Score the suite in this selection.json, or file of `select --keep`.")
  public abstract Property<String> getSelection();

  @Input
  @Optional
  @Option(option = "hand-written", description = "Score the project's own JMH suite.")
  public abstract Property<Boolean> getHandWritten();

  @Input
  @Optional
  @Option(
      option = "evaluate-include",
      description =
          "Score the hand-written and the selected benchmarks that this regex finds, as JMH would.")
  public abstract Property<String> getEvaluateInclude();

  @Input
  @Optional
  @Option(
      option = "preset",
      description =
          "The settings of a published protocol, for those that you leave open. Values:"
              + " nordqvist, lochbaum.")
  public abstract Property<String> getPreset();

  @Input
  @Optional
  @Option(
      option = "design",
      description = "How many mutants go in at once. Values: single, batch. Default: single.")
  public abstract Property<String> getDesign();

  @Input
  @Optional
  @Option(
      option = "mutants",
      description =
          "How many mutants to draw. Default: 200, or for each round of a batch 1% of the sites.")
  public abstract Property<Integer> getMutants();

  @Input
  @Optional
  @Option(
      option = "rounds",
      description = "How many times to draw the sites of a batch. Default: 3.")
  public abstract Property<Integer> getRounds();

  @Input
  @Optional
  @Option(
      option = "operator",
      description =
          "How a mutant wastes time. Values: spin, sleep, allocate, scale. Default: spin.")
  public abstract Property<String> getOperator();

  @Input
  @Optional
  @Option(
      option = "slowdown",
      description =
          "The sizes that mutants take in turn; a round has a batch for each. Default:"
              + " 1us,10us,100us,1ms; 1ms,10ms to sleep; 1kB,100kB to allocate; 2x,10x to scale.")
  public abstract Property<String> getSlowdown();

  @Input
  @Optional
  @Option(
      option = "sites",
      description = "Where mutants go. Values: method, block. Default: method.")
  public abstract Property<String> getSites();

  @Input
  @Optional
  @Option(
      option = "weight",
      description =
          "Draw a site the more often, the greater this metric of its method is. Values:"
              + " loc, loops, cyclomatic.")
  public abstract Property<String> getWeight();

  @Input
  @Optional
  @Option(option = "seed", description = "The seed for mutants and random suites. Default: 0.")
  public abstract Property<Integer> getSeed();

  @Input
  @Optional
  @Option(option = "predict", description = "Answer from the trace, and measure nothing.")
  public abstract Property<Boolean> getPredict();

  @Input
  @Optional
  @Option(
      option = "threshold",
      description = "The smallest slowdown that the rule `forks` counts. Default: 10%.")
  public abstract Property<String> getThreshold();

  @Input
  @Optional
  @Option(
      option = "controls",
      description = "How many runs without a mutant show each rule's false kills. Default: 10.")
  public abstract Property<Integer> getControls();

  @Input
  @Optional
  @Option(
      option = "per-benchmark",
      description = "Go on after the first kill, so that each benchmark gets its own score.")
  public abstract Property<Boolean> getPerBenchmark();

  @Input
  @Optional
  @Option(
      option = "min-score",
      description =
          "Exit with 1 if a suite kills less than this share of the mutants; random ones"
              + " count only by themselves.")
  public abstract Property<String> getMinScore();

  @Input
  @Optional
  @Option(option = "remeasure", description = "Ignore the stored measurements.")
  public abstract Property<Boolean> getRemeasure();

  @Input
  @Optional
  @Option(
      option = "rule",
      description = "What counts as slower. Values: forks, errors, stdev. Default: forks.")
  public abstract Property<String> getRule();

  @Input
  @Optional
  @Option(
      option = "error-factor",
      description =
          "For the rule `errors`: how many times the sum of the two errors the throughput"
              + " must fall by. Default: 5.")
  public abstract Property<String> getErrorFactor();

  @Input
  @Optional
  @Option(option = "count", description = "The most benchmarks to pick. Default: 50.")
  public abstract Property<Integer> getCount();

  @Input
  @Optional
  @Option(option = "budget", description = "Pick as many as run in this time, such as 10m.")
  public abstract Property<String> getBudget();

  @Input
  @Optional
  @Option(
      option = "cover",
      description = "Pick until this share of the reachable methods is watched, such as 90%.")
  public abstract Property<String> getCover();

  @Input
  @Optional
  @Option(
      option = "bundle",
      description =
          "The most tests that one benchmark calls; above 10, each is timed by itself."
              + " Default: 50 for sensitivity, else 1.")
  public abstract Property<Integer> getBundle();

  @Input
  @Optional
  @Option(
      option = "from",
      description =
          "Which kinds of candidates to take. Values: tests, benchmarks, all. Default:"
              + " all; tests for metrics and features.")
  public abstract Property<String> getFrom();

  @Input
  @Optional
  @Option(
      option = "allow-noisy",
      description =
          "Also pick tests that use other threads or sockets, sleep, wait, write files or"
              + " start processes.")
  public abstract Property<Boolean> getAllowNoisy();

  @Input
  @Optional
  @Option(
      option = "package",
      description = "Watch only the code in this package and below; may be repeated.")
  public abstract ListProperty<String> getPackages();

  @Input
  @Optional
  @Option(
      option = "test",
      description =
          "Pick only from these tests: Class or Class#method, with * as a wildcard; may be"
              + " repeated.")
  public abstract ListProperty<String> getTest();

  @Input
  @Optional
  @Option(option = "exclude-test", description = "Never pick these tests; may be repeated.")
  public abstract ListProperty<String> getExcludeTest();

  @Input
  @Optional
  @Option(
      option = "where",
      description =
          "Only the tests whose time and features fit, such as 'threads > 1 and time < 10ms'.")
  public abstract Property<String> getWhere();

  @Input
  @Optional
  @Option(
      option = "overrides",
      description = "Let a virtual call reach every override, not only its declared target.")
  public abstract Property<Boolean> getOverrides();

  @Input
  @Optional
  @Option(
      option = "weights",
      description = "The weights of loc, loops and cyclomatic in `combined`. Default: 1,1,1.")
  public abstract Property<String> getWeights();

  @Input
  @Optional
  @Option(
      option = "max-invocations",
      description = "How many invocations of one parameterised method are candidates. Default: 20.")
  public abstract Property<Integer> getMaxInvocations();

  @Input
  @Optional
  @Option(
      option = "max-cases",
      description =
          "How many @Param combinations of one hand-written benchmark are candidates. Default: 64.")
  public abstract Property<Integer> getMaxCases();

  @Input
  @Optional
  @Option(
      option = "max-test-time",
      description = "A test that takes longer than this is too slow. Default: 100ms.")
  public abstract Property<String> getMaxTestTime();

  @Input
  @Optional
  @Option(
      option = "test-timeout",
      description = "A test or class fixture that takes longer than this hangs. Default: 30s.")
  public abstract Property<String> getTestTimeout();

  @Input
  @Optional
  @Option(
      option = "jobs",
      description = "How many JVMs to run at once. Default: the number of cores.")
  public abstract Property<Integer> getJobs();

  @Input
  @Optional
  @Option(option = "retrace", description = "Ignore the stored trace.")
  public abstract Property<Boolean> getRetrace();

  @Input
  @Optional
  @Option(
      option = "forks",
      description = "Forks for each benchmark. Default: 3, and 6 for a large bundle.")
  public abstract Property<Integer> getForks();

  @Input
  @Optional
  @Option(
      option = "warmups",
      description = "Warm-up iterations in each fork. Default: 4, and 5 for a large bundle.")
  public abstract Property<Integer> getWarmups();

  @Input
  @Optional
  @Option(option = "iterations", description = "Measured iterations in each fork. Default: 3.")
  public abstract Property<Integer> getIterations();

  @Input
  @Optional
  @Option(
      option = "iteration-time",
      description = "The length of an iteration. Default: 500ms, and 100ms for a large bundle.")
  public abstract Property<String> getIterationTime();

  @Input
  @Optional
  @Option(
      option = "shard",
      description = "Measure only this part of the plan, such as 2/8, into a file for `merge`.")
  public abstract Property<String> getShard();

  @Input
  @Optional
  @Option(
      option = "shards",
      description =
          "Save a plan for this many shards, and measure nothing. With --on, submit this"
              + " many jobs [default with --on: 10].")
  public abstract Property<Integer> getShards();

  @Input
  @Optional
  @Option(
      option = "plan",
      description =
          "The plan that --shards saves, and that --shard and --on follow. Default: in the"
              + " output folder.")
  public abstract Property<String> getPlan();

  @Input
  @Optional
  @Option(
      option = "on",
      description = "Measure the shards on a cluster, and merge them. Values: slurm.")
  public abstract Property<String> getOn();

  @Input
  @Optional
  @Option(option = "partition", description = "Slurm's partition.")
  public abstract Property<String> getPartition();

  @Input
  @Optional
  @Option(
      option = "sbatch-arg",
      description = "Any other argument for sbatch, such as --time=2:00:00; may be repeated.")
  public abstract ListProperty<String> getSbatchArg();

  @Input
  @Optional
  @Option(
      option = "shared-nodes",
      description = "Let other jobs use the same nodes, which adds noise.")
  public abstract Property<Boolean> getSharedNodes();

  @Input
  @Optional
  @Option(
      option = "retries",
      description = "How often a shard that failed is submitted again. Default: 3.")
  public abstract Property<Integer> getRetries();

  @Input
  @Optional
  @Option(
      option = "evaluate-results",
      description = "Where to write a shard's file, or else a copy of evaluation.json.")
  public abstract Property<String> getEvaluateResults();

  @Override
  List<String> exclusiveSettings() {
    return Arrays.asList("count", "budget", "cover");
  }

  @Override
  Binary.CommandLine commandLine() throws IOException {
    Binary.CommandLine line = new Binary.CommandLine("evaluate");
    line.positional(projectFolder());
    line.flag("format", getFormat().getOrNull());
    line.flag("out", getOut().getOrNull());
    line.flag("jars", getJars().getOrNull());
    line.flag("extra-tests", getExtraTests().getOrNull());
    line.flag("asm", getAsm().getOrNull());
    line.flag("test-task", getTestTask().getOrNull());
    line.flag("not-production", getNotProduction().getOrNull());
    line.flag("strategy", getStrategy().getOrNull());
    line.flag("random-suites", getRandomSuites().getOrNull());
    line.flag("selection", getSelection().getOrNull());
    line.flag("hand-written", getHandWritten().getOrNull());
    line.flag("include", getEvaluateInclude().getOrNull());
    line.flag("preset", getPreset().getOrNull());
    line.flag("design", getDesign().getOrNull());
    line.flag("mutants", getMutants().getOrNull());
    line.flag("rounds", getRounds().getOrNull());
    line.flag("operator", getOperator().getOrNull());
    line.flag("slowdown", getSlowdown().getOrNull());
    line.flag("sites", getSites().getOrNull());
    line.flag("weight", getWeight().getOrNull());
    line.flag("seed", getSeed().getOrNull());
    line.flag("predict", getPredict().getOrNull());
    line.flag("threshold", getThreshold().getOrNull());
    line.flag("controls", getControls().getOrNull());
    line.flag("per-benchmark", getPerBenchmark().getOrNull());
    line.flag("min-score", getMinScore().getOrNull());
    line.flag("remeasure", getRemeasure().getOrNull());
    line.flag("rule", getRule().getOrNull());
    line.flag("error-factor", getErrorFactor().getOrNull());
    line.flag("count", getCount().getOrNull());
    line.flag("budget", getBudget().getOrNull());
    line.flag("cover", getCover().getOrNull());
    line.flag("bundle", getBundle().getOrNull());
    line.flag("from", getFrom().getOrNull());
    line.flag("allow-noisy", getAllowNoisy().getOrNull());
    line.flag("package", getPackages().getOrNull());
    line.flag("test", getTest().getOrNull());
    line.flag("exclude-test", getExcludeTest().getOrNull());
    line.flag("where", getWhere().getOrNull());
    line.flag("overrides", getOverrides().getOrNull());
    line.flag("weights", getWeights().getOrNull());
    line.flag("max-invocations", getMaxInvocations().getOrNull());
    line.flag("max-cases", getMaxCases().getOrNull());
    line.flag("max-test-time", getMaxTestTime().getOrNull());
    line.flag("test-timeout", getTestTimeout().getOrNull());
    line.flag("jobs", getJobs().getOrNull());
    line.flag("retrace", getRetrace().getOrNull());
    line.flag("forks", getForks().getOrNull());
    line.flag("warmups", getWarmups().getOrNull());
    line.flag("iterations", getIterations().getOrNull());
    line.flag("iteration-time", getIterationTime().getOrNull());
    line.flag("shard", getShard().getOrNull());
    line.flag("shards", getShards().getOrNull());
    line.flag("plan", getPlan().getOrNull());
    line.flag("on", getOn().getOrNull());
    line.flag("partition", getPartition().getOrNull());
    line.flag("sbatch-arg", getSbatchArg().getOrNull());
    line.flag("shared-nodes", getSharedNodes().getOrNull());
    line.flag("retries", getRetries().getOrNull());
    line.flag("results", getEvaluateResults().getOrNull());
    return line;
  }
}
