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

/** Runs {@code jmhmin run}. */
@UntrackedTask(because = "It is run for what it prints, and the binary reuses what it can")
public abstract class RunTask extends CompiledCodeTask {
  @Override
  void setDefaultDescription() {
    setDescription("Measure the selected benchmarks with JMH, and write its JSON.");
  }

  @Input
  @Optional
  @Option(option = "jmh-options", description = "JMH's own options, such as -f 5 -prof gc.")
  public abstract Property<String> getJmhOptions();

  @Input
  @Optional
  @Option(
      option = "format",
      description = "How to print the result. Values: text, json. Default: `text`.")
  public abstract Property<String> getFormat();

  @Input
  @Optional
  @Option(
      option = "results",
      description = "Where to write JMH's JSON. Default: results.json in the output folder.")
  public abstract Property<String> getResults();

  @Input
  @Optional
  @Option(
      option = "quick",
      description =
          "One fork and one second for each benchmark: enough to see that all of them work.")
  public abstract Property<Boolean> getQuick();

  @Input
  @Optional
  @Option(
      option = "annotated",
      description = "Run hand-written benchmarks at their own JMH settings, not at the short ones.")
  public abstract Property<Boolean> getAnnotated();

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
    Binary.CommandLine line = new Binary.CommandLine("run");
    line.positional(projectFolder());
    line.trailing(getJmhOptions().getOrNull());
    line.flag("format", getFormat().getOrNull());
    line.flag("out", getOut().getOrNull());
    line.flag("jars", getJars().getOrNull());
    line.flag("extra-tests", getExtraTests().getOrNull());
    line.flag("asm", getAsm().getOrNull());
    line.flag("test-task", getTestTask().getOrNull());
    line.flag("not-production", getNotProduction().getOrNull());
    line.flag("results", getResults().getOrNull());
    line.flag("quick", getQuick().getOrNull());
    line.flag("annotated", getAnnotated().getOrNull());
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
