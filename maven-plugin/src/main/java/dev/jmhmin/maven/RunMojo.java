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

/** Measure the selected benchmarks with JMH, and write its JSON. The goal select runs first. */
@Mojo(name = "run", aggregator = true, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public class RunMojo extends SelectMojo {
  /** JMH's own options, such as -f 5 -prof gc. */
  @Parameter(property = "jmhmin.jmhOptions")
  String jmhOptions;

  /** How to print the result. Values: text, json. Default: `text`. */
  @Parameter(property = "jmhmin.format")
  String format;

  /** Where to write JMH's JSON. Default: results.json in the output folder. */
  @Parameter(property = "jmhmin.results")
  File results;

  /** One fork and one second for each benchmark: enough to see that all of them work. */
  @Parameter(property = "jmhmin.quick")
  boolean quick;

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

  @Override
  void perform() throws IOException, InterruptedException {
    super.perform();
    Binary.CommandLine line = new Binary.CommandLine("run");
    line.positional(projectFolder());
    line.trailing(given("jmhOptions", this.jmhOptions));
    line.flag("format", given("format", this.format));
    line.flag("out", given("out", this.out));
    line.flag("jars", given("jars", this.jars));
    line.flag("extra-tests", given("extraTests", this.extraTests));
    line.flag("asm", given("asm", this.asm));
    line.flag("test-task", given("testTask", this.testTask));
    line.flag("not-production", given("notProduction", this.notProduction));
    line.flag("results", given("results", this.results));
    line.flag("quick", given("quick", this.quick));
    line.flag("annotated", given("annotated", this.annotated));
    line.flag("shard", given("shard", this.shard));
    line.flag("shards", given("shards", this.shards));
    line.flag("plan", given("plan", this.plan));
    line.flag("on", given("on", this.on));
    line.flag("partition", given("partition", this.partition));
    line.flag("sbatch-arg", given("sbatchArg", this.sbatchArg));
    line.flag("shared-nodes", given("sharedNodes", this.sharedNodes));
    line.flag("retries", given("retries", this.retries));
    addModel(line);
    addBuildFlags(line);
    runBinary(line);
  }
}
