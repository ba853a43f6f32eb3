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

/** Runs {@code jmhmin redundant}. */
@UntrackedTask(because = "It is run for what it prints, and the binary reuses what it can")
public abstract class RedundantTask extends CompiledCodeTask {
  @Override
  void setDefaultDescription() {
    setDescription(
        "Find the tests and benchmarks that do the same thing, and split off those that"
            + " can run nightly.");
  }

  @Input
  @Optional
  @Option(
      option = "format",
      description =
          "How to print the result. Values: text, json, csv, surefire, gradle. Default: `text`.")
  public abstract Property<String> getFormat();

  @Input
  @Optional
  @Option(
      option = "explain",
      description = "Show where the traces of two tests part: --explain A B.")
  public abstract ListProperty<String> getExplain();

  @Input
  @Optional
  @Option(
      option = "top",
      description = "How many groups, and how many subsumed tests, the text lists. Default: `10`.")
  public abstract Property<Integer> getTop();

  @Input
  @Optional
  @Option(
      option = "suite",
      description =
          "The part of the split that --format surefire or gradle selects. Values: fast,"
              + " nightly. Default: `fast`.")
  public abstract Property<String> getSuite();

  @Input
  @Optional
  @Option(
      option = "module",
      description = "With --format surefire or gradle, select only the tests of this module.")
  public abstract Property<String> getModule();

  @Input
  @Optional
  @Option(
      option = "stage",
      description =
          "SPECTRUM:THRESHOLD[:METRIC], of unique, all, treeK or lines, and levenshtein or"
              + " monge-elkan; may be repeated. Default: unique:0.98, then tree3:0.98.")
  public abstract ListProperty<String> getStage();

  @Input
  @Optional
  @Option(
      option = "arguments",
      description = "Record hashes of the calls' arguments, and compare those too.")
  public abstract Property<Boolean> getArguments();

  @Input
  @Optional
  @Option(
      option = "drop-common",
      description = "Leave out the methods that more than 80% of the tests call.")
  public abstract Property<Boolean> getDropCommon();

  @Input
  @Optional
  @Option(
      option = "common-above",
      description = "Leave out the methods that more than this share of the tests call.")
  public abstract Property<String> getCommonAbove();

  @Input
  @Optional
  @Option(
      option = "max-calls",
      description = "A test that makes more calls than this is not compared. Default: 200000.")
  public abstract Property<Integer> getMaxCalls();

  @Input
  @Optional
  @Option(
      option = "stored",
      description = "Run no test, and refuse a stored trace that no longer holds.")
  public abstract Property<Boolean> getStored();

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
    Binary.CommandLine line = new Binary.CommandLine("redundant");
    line.positional(projectFolder());
    line.flag("format", getFormat().getOrNull());
    line.flag("out", getOut().getOrNull());
    line.flag("jars", getJars().getOrNull());
    line.flag("extra-tests", getExtraTests().getOrNull());
    line.flag("asm", getAsm().getOrNull());
    line.flag("test-task", getTestTask().getOrNull());
    line.flag("not-production", getNotProduction().getOrNull());
    line.flag("explain", getExplain().getOrNull());
    line.flag("top", getTop().getOrNull());
    line.flag("suite", getSuite().getOrNull());
    line.flag("module", getModule().getOrNull());
    line.flag("stage", getStage().getOrNull());
    line.flag("arguments", getArguments().getOrNull());
    line.flag("drop-common", getDropCommon().getOrNull());
    line.flag("common-above", getCommonAbove().getOrNull());
    line.flag("max-calls", getMaxCalls().getOrNull());
    line.flag("stored", getStored().getOrNull());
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
