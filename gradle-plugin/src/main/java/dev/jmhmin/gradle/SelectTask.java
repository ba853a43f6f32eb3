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
import org.gradle.api.tasks.options.Option;
import org.gradle.work.DisableCachingByDefault;

/** Runs {@code jmhmin select}. */
@DisableCachingByDefault(because = "Its output holds this machine's paths and times")
public abstract class SelectTask extends CompiledCodeTask {
  @Override
  void setDefaultDescription() {
    setDescription(
        "Trace the tests, generate benchmarks from the best, and print their include regex.");
  }

  @Input
  @Optional
  @Option(
      option = "strategy",
      description =
          "How to pick. Values: sensitivity, coverage, total-coverage, loc, loops,"
              + " cyclomatic, combined, executed-loc, executed-loops, executed-cyclomatic,"
              + " executed-combined, added-loc, added-loops, added-cyclomatic, added-combined,"
              + " random. Default: sensitivity.")
  public abstract Property<String> getStrategy();

  @Input
  @Optional
  @Option(
      option = "since",
      description =
          "Pick for the methods that changed since this Git revision, uncommitted edits included.")
  public abstract Property<String> getSince();

  @Input
  @Optional
  @Option(
      option = "annotated",
      description =
          "Count hand-written benchmarks at their own JMH settings, not at the short ones.")
  public abstract Property<Boolean> getAnnotated();

  @Input
  @Optional
  @Option(option = "seed", description = "The seed for random picks. Default: 0.")
  public abstract Property<Integer> getSeed();

  @Input
  @Optional
  @Option(
      option = "keep",
      description = "Hold the selection in this file steady, and create or update it.")
  public abstract Property<String> getKeep();

  @Input
  @Optional
  @Option(
      option = "export",
      description =
          "Write the suite into this folder, as a Maven or Gradle module that builds and"
              + " runs without jmhmin.")
  public abstract Property<String> getExport();

  @Input
  @Optional
  @Option(
      option = "screen",
      description =
          "Measure the picks briefly, replace the unstable ones, and state the slowdown"
              + " that each can detect.")
  public abstract Property<Boolean> getScreen();

  @Input
  @Optional
  @Option(option = "features", description = "Also write the report of `jmhmin features`.")
  public abstract Property<Boolean> getFeatures();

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

  @Override
  List<String> exclusiveSettings() {
    return Arrays.asList("count", "budget", "cover");
  }

  @Override
  Binary.CommandLine commandLine() throws IOException {
    Binary.CommandLine line = new Binary.CommandLine("select");
    line.positional(projectFolder());
    line.flag("out", getOut().getOrNull());
    line.flag("jars", getJars().getOrNull());
    line.flag("extra-tests", getExtraTests().getOrNull());
    line.flag("asm", getAsm().getOrNull());
    line.flag("test-task", getTestTask().getOrNull());
    line.flag("not-production", getNotProduction().getOrNull());
    line.flag("strategy", getStrategy().getOrNull());
    line.flag("since", getSince().getOrNull());
    line.flag("annotated", getAnnotated().getOrNull());
    line.flag("seed", getSeed().getOrNull());
    line.flag("keep", getKeep().getOrNull());
    line.flag("export", getExport().getOrNull());
    line.flag("screen", getScreen().getOrNull());
    line.flag("features", getFeatures().getOrNull());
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
    return line;
  }
}
