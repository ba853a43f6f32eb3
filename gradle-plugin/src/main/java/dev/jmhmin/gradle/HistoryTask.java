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

/** Runs {@code jmhmin history}. */
@UntrackedTask(because = "It is run for what it prints, and the binary reuses what it can")
public abstract class HistoryTask extends CompiledCodeTask {
  @Override
  void setDefaultDescription() {
    setDescription(
        "Count the cost of each commit of the main line, and list the steps and the drift.");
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
      option = "since",
      description =
          "The commit after which the history starts. Default: where the store starts, or"
              + " else 10 commits back.")
  public abstract Property<String> getSince();

  @Input
  @Optional
  @Option(
      option = "store",
      description =
          "The file that keeps the counts. Default: one for this project in your user's"
              + " data folder.")
  public abstract Property<String> getStore();

  @Input
  @Optional
  @Option(
      option = "threshold",
      description =
          "The smallest change in a test's counted cost that is a step, or drift. Default: 10%.")
  public abstract Property<String> getThreshold();

  @Input
  @Optional
  @Option(
      option = "all-tests",
      description = "Count every usable test that a commit affects, however many they are.")
  public abstract Property<Boolean> getAllTests();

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
      option = "history-results",
      description = "Where to write a shard's file, or else a copy of history.json.")
  public abstract Property<String> getHistoryResults();

  @Override
  Binary.CommandLine commandLine() throws IOException {
    Binary.CommandLine line = new Binary.CommandLine("history");
    line.positional(projectFolder());
    line.flag("format", getFormat().getOrNull());
    line.flag("out", getOut().getOrNull());
    line.flag("jars", getJars().getOrNull());
    line.flag("extra-tests", getExtraTests().getOrNull());
    line.flag("asm", getAsm().getOrNull());
    line.flag("test-task", getTestTask().getOrNull());
    line.flag("not-production", getNotProduction().getOrNull());
    line.flag("since", getSince().getOrNull());
    line.flag("store", getStore().getOrNull());
    line.flag("threshold", getThreshold().getOrNull());
    line.flag("all-tests", getAllTests().getOrNull());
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
    line.flag("shard", getShard().getOrNull());
    line.flag("shards", getShards().getOrNull());
    line.flag("plan", getPlan().getOrNull());
    line.flag("on", getOn().getOrNull());
    line.flag("partition", getPartition().getOrNull());
    line.flag("sbatch-arg", getSbatchArg().getOrNull());
    line.flag("shared-nodes", getSharedNodes().getOrNull());
    line.flag("retries", getRetries().getOrNull());
    line.flag("results", getHistoryResults().getOrNull());
    return line;
  }
}
