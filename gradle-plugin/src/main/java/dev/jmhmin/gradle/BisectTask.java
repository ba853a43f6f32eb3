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

/** Runs {@code jmhmin bisect}. */
@UntrackedTask(because = "It is run for what it prints, and the binary reuses what it can")
public abstract class BisectTask extends CompiledCodeTask {
  @Override
  void setDefaultDescription() {
    setDescription("Find the commit that made the code slower between two revisions.");
  }

  @Input
  @Optional
  @Option(
      option = "format",
      description = "How to print the result. Values: text, json. Default: `text`.")
  public abstract Property<String> getFormat();

  @Input
  @Optional
  @Option(option = "good", description = "A revision that is fast.")
  public abstract Property<String> getGood();

  @Input
  @Optional
  @Option(option = "bad", description = "A later revision that is slow. Default: `HEAD`.")
  public abstract Property<String> getBad();

  @Input
  @Optional
  @Option(
      option = "max-culprits",
      description =
          "How many rises to follow to their commits, starting with the largest. Default: 3.")
  public abstract Property<Integer> getMaxCulprits();

  @Input
  @Optional
  @Option(
      option = "threshold",
      description = "The smallest slowdown that counts as a regression. Default: 10%.")
  public abstract Property<String> getThreshold();

  @Input
  @Optional
  @Option(
      option = "method-threshold",
      description =
          "The smallest slowdown of the changed methods, with all that they call, that"
              + " counts as a regression. Default: 50%, or --threshold if that is larger.")
  public abstract Property<String> getMethodThreshold();

  @Input
  @Optional
  @Option(
      option = "allocation-threshold",
      description =
          "The smallest rise in allocated bytes that counts as a regression. Default:"
              + " 100%, or --threshold if that is larger.")
  public abstract Property<String> getAllocationThreshold();

  @Input
  @Optional
  @Option(option = "no-growing", description = "Do not run tests again with larger inputs.")
  public abstract Property<Boolean> getNoGrowing();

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
    Binary.CommandLine line = new Binary.CommandLine("bisect");
    line.require("good", getGood().getOrNull());
    line.positional(projectFolder());
    line.flag("format", getFormat().getOrNull());
    line.flag("out", getOut().getOrNull());
    line.flag("jars", getJars().getOrNull());
    line.flag("extra-tests", getExtraTests().getOrNull());
    line.flag("asm", getAsm().getOrNull());
    line.flag("test-task", getTestTask().getOrNull());
    line.flag("not-production", getNotProduction().getOrNull());
    line.flag("good", getGood().getOrNull());
    line.flag("bad", getBad().getOrNull());
    line.flag("max-culprits", getMaxCulprits().getOrNull());
    line.flag("threshold", getThreshold().getOrNull());
    line.flag("method-threshold", getMethodThreshold().getOrNull());
    line.flag("allocation-threshold", getAllocationThreshold().getOrNull());
    line.flag("no-growing", getNoGrowing().getOrNull());
    line.flag("from", getFrom().getOrNull());
    line.flag("allow-noisy", getAllowNoisy().getOrNull());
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
