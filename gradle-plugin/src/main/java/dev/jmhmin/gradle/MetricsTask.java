// This file is generated from the binary's flags. Do not edit it, but run:
// UPDATE_GENERATED=1 cargo test --test generated
package dev.jmhmin.gradle;

import dev.jmhmin.model.Binary;
import java.io.IOException;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Runs {@code jmhmin metrics}. */
@UntrackedTask(because = "It is run for what it prints, and the binary reuses what it can")
public abstract class MetricsTask extends CompiledCodeTask {
  @Override
  void setDefaultDescription() {
    setDescription(
        "Give the lines, loops and complexity of each method, and their sums for each test.");
  }

  @Input
  @Optional
  @Option(
      option = "format",
      description = "How to print the result. Values: text, json, csv. Default: `text`.")
  public abstract Property<String> getFormat();

  @Input
  @Optional
  @Option(
      option = "executed",
      description =
          "Also run the tests, and give the sums over the methods that each really executes.")
  public abstract Property<Boolean> getExecuted();

  @Input
  @Optional
  @Option(
      option = "only",
      description =
          "Show only the rows for methods, or only those for tests. Values: methods, tests.")
  public abstract Property<String> getOnly();

  @Input
  @Optional
  @Option(
      option = "sort",
      description = "The column whose greatest values come first. Default: id.")
  public abstract Property<String> getSort();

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
      option = "from",
      description =
          "Which kinds of candidates to take. Values: tests, benchmarks, all. Default:"
              + " all; tests for metrics and features.")
  public abstract Property<String> getFrom();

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

  @Override
  Binary.CommandLine commandLine() throws IOException {
    Binary.CommandLine line = new Binary.CommandLine("metrics");
    line.positional(projectFolder());
    line.flag("format", getFormat().getOrNull());
    line.flag("out", getOut().getOrNull());
    line.flag("jars", getJars().getOrNull());
    line.flag("extra-tests", getExtraTests().getOrNull());
    line.flag("asm", getAsm().getOrNull());
    line.flag("test-task", getTestTask().getOrNull());
    line.flag("not-production", getNotProduction().getOrNull());
    line.flag("executed", getExecuted().getOrNull());
    line.flag("only", getOnly().getOrNull());
    line.flag("sort", getSort().getOrNull());
    line.flag("overrides", getOverrides().getOrNull());
    line.flag("weights", getWeights().getOrNull());
    line.flag("from", getFrom().getOrNull());
    line.flag("package", getPackages().getOrNull());
    line.flag("test", getTest().getOrNull());
    line.flag("exclude-test", getExcludeTest().getOrNull());
    line.flag("max-invocations", getMaxInvocations().getOrNull());
    line.flag("max-cases", getMaxCases().getOrNull());
    line.flag("max-test-time", getMaxTestTime().getOrNull());
    line.flag("test-timeout", getTestTimeout().getOrNull());
    line.flag("jobs", getJobs().getOrNull());
    line.flag("retrace", getRetrace().getOrNull());
    return line;
  }
}
