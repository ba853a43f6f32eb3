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

/** Runs {@code jmhmin contest run}. */
@UntrackedTask(because = "It is run for what it prints, and the binary reuses what it can")
public abstract class ContestRunTask extends CompiledCodeTask {
  @Override
  void setDefaultDescription() {
    setDescription(
        "Have each tool write tests for each class, and measure them with JaCoCo and PIT."
            + " They run with your rights.");
  }

  @Input
  @Optional
  @Option(
      option = "format",
      description = "How to print the result. Values: text, json. Default: `text`.")
  public abstract Property<String> getFormat();

  @Input
  @Optional
  @Option(
      option = "contest-run-results",
      description =
          "Where to write the CSV, or a shard's file. Default: contest/results.csv in the"
              + " output folder.")
  public abstract Property<String> getContestRunResults();

  @Input
  @Optional
  @Option(
      option = "list",
      description =
          "The classes under test, which `sample` writes and `run` reads. Default:"
              + " contest/benchmarks.list in the output folder.")
  public abstract Property<String> getList();

  @Input
  @Optional
  @Option(
      option = "tools",
      description =
          "A [[generator]] of jmhmin.toml, or hand-written; may be repeated. Default: all of them.")
  public abstract ListProperty<String> getTools();

  @Input
  @Optional
  @Option(
      option = "budgets",
      description = "The times that a tool gets for a class. Default: 60s,180s.")
  public abstract Property<String> getBudgets();

  @Input
  @Optional
  @Option(
      option = "runs",
      description = "How often each tool runs on each class and budget. Default: 10.")
  public abstract Property<Integer> getRuns();

  @Input
  @Optional
  @Option(
      option = "seed",
      description = "The seed for drawing classes, and for the tools that take one. Default: 0.")
  public abstract Property<Integer> getSeed();

  @Input
  @Optional
  @Option(
      option = "class-time",
      description =
          "The most time for the mutants of a class, and for one execution of its tests."
              + " Default: 5m.")
  public abstract Property<String> getClassTime();

  @Input
  @Optional
  @Option(
      option = "mutant-time",
      description = "The most time for the tests of one mutant, and for one test. Default: 1m.")
  public abstract Property<String> getMutantTime();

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

  @Override
  Binary.CommandLine commandLine() throws IOException {
    Binary.CommandLine line = new Binary.CommandLine("contest run");
    line.positional(projectFolder());
    line.flag("format", getFormat().getOrNull());
    line.flag("out", getOut().getOrNull());
    line.flag("jars", getJars().getOrNull());
    line.flag("extra-tests", getExtraTests().getOrNull());
    line.flag("asm", getAsm().getOrNull());
    line.flag("test-task", getTestTask().getOrNull());
    line.flag("not-production", getNotProduction().getOrNull());
    line.flag("results", getContestRunResults().getOrNull());
    line.flag("list", getList().getOrNull());
    line.flag("tools", getTools().getOrNull());
    line.flag("budgets", getBudgets().getOrNull());
    line.flag("runs", getRuns().getOrNull());
    line.flag("seed", getSeed().getOrNull());
    line.flag("class-time", getClassTime().getOrNull());
    line.flag("mutant-time", getMutantTime().getOrNull());
    line.flag("shard", getShard().getOrNull());
    line.flag("shards", getShards().getOrNull());
    line.flag("plan", getPlan().getOrNull());
    line.flag("on", getOn().getOrNull());
    line.flag("partition", getPartition().getOrNull());
    line.flag("sbatch-arg", getSbatchArg().getOrNull());
    line.flag("shared-nodes", getSharedNodes().getOrNull());
    line.flag("retries", getRetries().getOrNull());
    return line;
  }
}
